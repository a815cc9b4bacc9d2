#include "engine/profiling/loading/time_units.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "engine/core/text.h"

namespace batchscope::profiling {

std::string_view unitInName(std::string_view column) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 4> spellings{{
      {"ns", "ns nsec nsecs nanos nanosecond nanoseconds"},
      {"us", "us µs μs usec usecs micros microsecond microseconds"},
      {"ms", "ms msec msecs millis millisecond milliseconds"},
      {"s", "s sec secs second seconds"},
  }};
  // A capital after a small letter starts a word, as in timeMs.
  std::string spaced;
  for (const char letter : column) {
    const bool startsWord = !spaced.empty() &&
                            std::isupper(static_cast<unsigned char>(letter)) != 0 &&
                            std::islower(static_cast<unsigned char>(spaced.back())) != 0;
    spaced.append(startsWord ? " " : "").push_back(letter);
  }
  spaced = lowerCase(spaced);
  const std::vector<std::string_view> words = splitAtAny(spaced, " _-.,:/()[]{}");
  for (size_t index = words.size(); index-- > 0;) {
    // The s of tokens_per_s is no unit of its values.
    const bool isOfRate = index > 0 && words[index - 1] == "per";
    for (const auto& [unit, spelt] : spellings) {
      if (!isOfRate && std::ranges::count(splitAtAny(spelt, " "), words[index]) > 0) {
        return unit;
      }
    }
  }
  return "us";
}

double inMicroseconds(double time, std::string_view unit) {
  if (unit == "ns") {
    return time / 1e3;
  }
  if (unit == "ms") {
    return time * 1e3;
  }
  return unit == "s" ? time * 1e6 : time;
}

}  // namespace batchscope::profiling
