#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace batchscope {

enum class OptionType : uint8_t {
  Switch,
  Integer,
  IntegerList,
  Real,
  Numbers,  ///< One value holds a number for each part of the value's name, as in "LO,HI,STEP".
  Choice,
  Text,
  TextList,
};

/// The one declaration of an option. Its flag, its key in a settings file, its field in the
/// window, and the names under which a dump may store it all come from here.
struct Option {
  std::string_view name;  ///< It is the flag without its dashes, and the key in a settings file.
  OptionType type = OptionType::Text;
  std::string_view label;  ///< The window shows the option under this label.
  std::string_view help;
  std::string_view valueName;     ///< This stands for the value in --help.
  std::string_view defaultValue;  ///< It is empty if the option has no default.
  std::string_view unsetLabel;    ///< The window shows this to say what having no value means.
  /// It is set for a list whose first value stands for all where only one is wanted.
  bool leadsWithMainValue = false;
  char shortName = 0;
  int64_t least = std::numeric_limits<int64_t>::min();
  int64_t most = std::numeric_limits<int64_t>::max();
  const Option* below = nullptr;  ///< The value must stay under that of this other option.
  std::span<const std::string_view> choices;

  /// Returns the choices where they come from data, and so cannot be listed in `choices`.
  std::span<const std::string_view> (*listChoices)() = nullptr;

  std::string_view
      numberedChoice;  ///< This choice may end in a colon and a number, as cuda:1 does.
  std::span<const std::string_view> dumpNames;

  std::string flag() const { return "--" + std::string(name); }

  std::span<const std::string_view> allChoices() const {
    return listChoices != nullptr ? listChoices() : choices;
  }

  bool isList() const { return type == OptionType::IntegerList || type == OptionType::TextList; }
};

using OptionList = std::vector<const Option*>;

/// Joins two lists. Of the options that share a name, the first one stays.
inline OptionList unionOf(OptionList first, const OptionList& second) {
  for (const Option* option : second) {
    if (std::ranges::count(first, option->name, &Option::name) == 0) {
      first.push_back(option);
    }
  }
  return first;
}

}  // namespace batchscope
