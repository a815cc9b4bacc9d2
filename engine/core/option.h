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
  Numbers,  ///< one value that holds a number for each part of the value's name, as "LO,HI,STEP"
  Choice,
  Text,
  TextList,
};

/// The one declaration of an option. Its flag, its key in a settings file, its field in the
/// window, and the names under which a dump may store it all come from here.
struct Option {
  std::string_view name;  ///< the flag without its dashes, and the settings key
  OptionType type = OptionType::Text;
  std::string_view label;  ///< in the window
  std::string_view help;
  std::string_view valueName;     ///< in --help
  std::string_view defaultValue;  ///< empty if there is none
  std::string_view unsetLabel;    ///< what having no value means, in the window
  char shortName = 0;
  int64_t least = std::numeric_limits<int64_t>::min();
  int64_t most = std::numeric_limits<int64_t>::max();
  const Option* below = nullptr;  ///< an option whose value this one must stay under
  std::span<const std::string_view> choices;
  std::span<const std::string_view> (*listChoices)() = nullptr;  ///< for choices that are data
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
