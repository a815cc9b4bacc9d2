#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/core/option.h"

namespace batchscope {

/// Where a value came from, strongest first. What is set in the window counts as a flag.
enum class Source : uint8_t { Flag, File, Environment, Dump, Tokenizer, Model };

std::string_view nameOf(Source source);

struct Setting {
  const Option* option = nullptr;

  /// They are valid for the option, and in their plainest spelling.
  std::vector<std::string> values;

  Source source = Source::Flag;

  bool operator==(const Setting&) const = default;
};

/// The options that were given a value. Reading one that was not yields its default.
class Settings {
 public:
  /// Gives an option its values. Throws Error, naming the flag, for a value that the option does
  /// not take.
  Settings& set(const Option& option, const std::vector<std::string>& values,
                Source source = Source::Flag);
  Settings& set(const Option& option, int64_t value, Source source = Source::Flag);
  Settings& setText(const Option& option, std::string value, Source source = Source::Flag);

  void unset(const Option& option) { given_.erase(option.name); }

  /// Takes over the values of `weaker` for the options that have none yet.
  void fillFrom(const Settings& weaker);

  /// Returns a copy that has the values of these options alone.
  Settings only(const OptionList& options) const;

  const Setting* find(const Option& option) const;

  bool has(const Option& option) const { return find(option) != nullptr; }

  bool isFrom(const Option& option, Source source) const;

  /// Returns whether an option's value came with the input, and not from the user.
  bool isInferred(const Option& option) const;

  /// Returns the value of an option, which must have a default.
  int64_t integer(const Option& option) const;
  double real(const Option& option) const;
  std::optional<int64_t> integerIfAny(const Option& option) const;
  std::vector<int64_t> integers(const Option& option) const;
  std::vector<double> numbers(const Option& option) const;
  std::vector<std::string> texts(const Option& option) const;

  /// Returns an option's value as text, with a list joined by commas. The text is empty if there is
  /// neither a value nor a default.
  std::string text(const Option& option) const;

  bool isOn(const Option& option) const { return text(option) == "true"; }

  const std::map<std::string_view, Setting>& given() const { return given_; }

  bool operator==(const Settings&) const = default;

 private:
  std::map<std::string_view, Setting> given_;
};

}  // namespace batchscope
