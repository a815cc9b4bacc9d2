#pragma once

#include <algorithm>
#include <string_view>

#include "engine/core/text.h"

namespace batchscope::profiling {

/// Returns whether a word is in a list whose words are separated by spaces.
inline bool isListedWord(std::string_view word, std::string_view list) {
  return std::ranges::count(splitAtAny(list, " "), word) > 0;
}

}  // namespace batchscope::profiling
