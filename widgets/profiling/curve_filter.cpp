#include "widgets/profiling/curve_filter.h"

#include <algorithm>

#include "engine/core/text.h"

namespace batchscope::widgets {
namespace {

bool keyHasWord(const profiling::Table& table, const std::vector<std::string>& values,
                std::string_view word) {
  const bool namesValue = word.find('=') != std::string_view::npos && !word.ends_with('=');
  for (size_t key = 0; key < values.size(); ++key) {
    // A key's name may have spaces, so its last word stands for it.
    const std::string pair = lowerCase(" " + table.keyNames[key] + "=" + values[key]);
    if (namesValue ? pair.ends_with(" " + std::string(word))
                   : pair.find(word) != std::string::npos) {
      return true;
    }
  }
  return lowerCase(table.name).find(word) != std::string::npos;
}

}  // namespace

bool CurveFilter::passes(const profiling::Table& table, const std::vector<std::string>& key) const {
  for (size_t place = 0; place < key.size(); ++place) {
    if (const auto wanted = values.find(table.keyNames[place]);
        wanted != values.end() && wanted->second != key[place]) {
      return false;
    }
  }
  const std::string lower = lowerCase(words);
  return std::ranges::all_of(splitAtAny(lower, " "),
                             [&](std::string_view word) { return keyHasWord(table, key, word); });
}

std::optional<std::vector<int64_t>> CurveFilter::curvesPassing(
    const profiling::Table& table) const {
  std::vector<int64_t> passing;
  for (int64_t number = 0; number < std::ssize(table.curves); ++number) {
    if (passes(table, table.curves[number].key)) {
      passing.push_back(number);
    }
  }
  const bool isShown = !passing.empty() || (table.curves.empty() && passes(table, {}));
  return isShown ? std::optional(passing) : std::nullopt;
}

}  // namespace batchscope::widgets
