#include "engine/core/settings.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "engine/core/error.h"
#include "engine/core/names.h"
#include "engine/core/text.h"

namespace batchscope {
namespace {

int64_t checkedInteger(const Option& option, std::string_view text) {
  const std::optional<int64_t> value = parseInteger(trimmed(text));
  if (!value) {
    fail("{} takes a whole number, not \"{}\".", option.flag(), text);
  }
  if (*value < option.least) {
    fail("{} must be at least {}, not {}.", option.flag(), option.least, *value);
  }
  if (*value > option.most) {
    fail("{} must be at most {}, not {}.", option.flag(), option.most, *value);
  }
  return *value;
}

std::vector<std::string> checkedIntegerList(const Option& option,
                                            const std::vector<std::string>& texts) {
  std::vector<int64_t> numbers;
  for (const std::string& text : texts) {
    for (const std::string_view part : splitAtAny(text, ", []")) {
      numbers.push_back(checkedInteger(option, part));
    }
  }
  if (!numbers.empty()) {
    const int64_t main = option.leadsWithMainValue ? numbers.front() : std::ranges::min(numbers);
    std::ranges::sort(numbers, {}, [main](int64_t id) { return std::pair{id != main, id}; });
    numbers.erase(std::ranges::unique(numbers).begin(), numbers.end());
  }
  std::vector<std::string> values;
  values.reserve(numbers.size());
  for (const int64_t number : numbers) {
    values.push_back(std::to_string(number));
  }
  return values;
}

/// Reads a real value, which must be 0 or more, since every real option is a tolerance or a ratio.
double checkedReal(const Option& option, std::string_view text) {
  double value = -1;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end() || !std::isfinite(value) || value < 0) {
    fail("{} takes a number of 0 or more, such as 1e-5, not \"{}\".", option.flag(), text);
  }
  return value;
}

/// Reads the numbers of an option. They may be written as Python prints a list or a tuple.
std::vector<double> checkedNumbers(const Option& option, std::string_view text) {
  const std::vector<std::string_view> parts = splitAtAny(text, ", []()");
  bool isSound = parts.size() == splitAtAny(option.valueName, ",").size();
  std::vector<double> numbers;
  for (std::string_view part : parts) {
    part.remove_prefix(part.starts_with('+') ? 1 : 0);
    double& number = numbers.emplace_back();
    const auto [end, error] = std::from_chars(part.begin(), part.end(), number);
    isSound = isSound && error == std::errc() && end == part.end() && std::isfinite(number);
  }
  if (!isSound) {
    fail("{} takes the numbers {}, not \"{}\".", option.flag(), option.valueName, text);
  }
  return numbers;
}

std::string checkedChoice(const Option& option, std::span<const std::string_view> choices,
                          std::string_view text) {
  std::string word = lowerCase(trimmed(text));
  const size_t colon = word.find(':');
  const bool isNumbered = colon != std::string::npos && colon > 0 &&
                          word.substr(0, colon) == option.numberedChoice &&
                          names::isIndex(word.substr(colon + 1));
  if (!isNumbered && std::ranges::find(choices, word) == choices.end()) {
    fail("{} takes one of {}, not \"{}\".", option.flag(), fmt::join(choices, ", "), text);
  }
  return word;
}

std::vector<std::string> checkedValues(const Option& option,
                                       const std::vector<std::string>& texts) {
  static constexpr std::array<std::string_view, 2> switchStates{"true", "false"};
  if (option.type == OptionType::Numbers) {
    const std::string joined = fmt::format("{}", fmt::join(texts, ","));
    return {fmt::format("{}", fmt::join(checkedNumbers(option, joined), ","))};
  }
  if (!option.isList() && texts.size() != 1) {
    fail("{} takes one value, not {}.", option.flag(), texts.size());
  }
  switch (option.type) {
    case OptionType::Switch:
      return {checkedChoice(option, switchStates, texts.front())};
    case OptionType::Integer:
      return {std::to_string(checkedInteger(option, texts.front()))};
    case OptionType::IntegerList:
      return checkedIntegerList(option, texts);
    case OptionType::Real:
      return {fmt::format("{}", checkedReal(option, trimmed(texts.front())))};
    case OptionType::Choice:
      return {checkedChoice(option, option.allChoices(), texts.front())};
    case OptionType::Numbers:
    case OptionType::Text:
    case OptionType::TextList:
      break;
  }
  if (std::ranges::any_of(texts, &std::string::empty)) {
    fail("{} needs a value, and was given an empty one.", option.flag());
  }
  return texts;
}

}  // namespace

std::string_view nameOf(Source source) {
  static constexpr std::array<std::string_view, 6> names{"flag", "file",      "environment",
                                                         "dump", "tokenizer", "model"};
  return names.at(static_cast<size_t>(source));
}

Settings& Settings::set(const Option& option, const std::vector<std::string>& values,
                        Source source) {
  Setting setting{&option, checkedValues(option, values), source};
  given_.insert_or_assign(option.name, std::move(setting));
  return *this;
}

Settings& Settings::set(const Option& option, int64_t value, Source source) {
  return setText(option, std::to_string(value), source);
}

Settings& Settings::setText(const Option& option, std::string value, Source source) {
  return set(option, std::vector{std::move(value)}, source);
}

void Settings::fillFrom(const Settings& weaker) {
  given_.insert(weaker.given_.begin(), weaker.given_.end());
}

Settings Settings::only(const OptionList& options) const {
  Settings kept;
  for (const Option* option : options) {
    if (const Setting* setting = find(*option)) {
      kept.given_.emplace(option->name, *setting);
    }
  }
  return kept;
}

const Setting* Settings::find(const Option& option) const {
  const auto found = given_.find(option.name);
  return found == given_.end() ? nullptr : &found->second;
}

bool Settings::isFrom(const Option& option, Source source) const {
  const Setting* setting = find(option);
  return setting != nullptr && setting->source == source;
}

bool Settings::isInferred(const Option& option) const {
  const Setting* setting = find(option);
  return setting != nullptr && setting->source >= Source::Dump;
}

int64_t Settings::integer(const Option& option) const {
  return checkedInteger(option, text(option));
}

double Settings::real(const Option& option) const {
  return checkedReal(option, text(option));
}

std::vector<double> Settings::numbers(const Option& option) const {
  return has(option) ? checkedNumbers(option, text(option)) : std::vector<double>();
}

std::optional<int64_t> Settings::integerIfAny(const Option& option) const {
  const Setting* setting = find(option);
  if (option.leadsWithMainValue && setting != nullptr && !setting->values.empty()) {
    return parseInteger(setting->values.front());
  }
  return parseInteger(text(option));
}

std::vector<int64_t> Settings::integers(const Option& option) const {
  std::vector<int64_t> numbers;
  for (const std::string& value : texts(option)) {
    numbers.push_back(checkedInteger(option, value));
  }
  return numbers;
}

std::vector<std::string> Settings::texts(const Option& option) const {
  const Setting* setting = find(option);
  return setting != nullptr ? setting->values : std::vector<std::string>();
}

std::string Settings::text(const Option& option) const {
  const Setting* setting = find(option);
  return setting != nullptr ? fmt::format("{}", fmt::join(setting->values, ", "))
                            : std::string(option.defaultValue);
}

}  // namespace batchscope
