#pragma once

// Draws for RapidCheck properties. They are as wide in the first run as in the last.

#include <cstdint>
#include <vector>

#include <rapidcheck.h>

namespace batchscope::test {

inline int64_t anyBetween(int64_t least, int64_t most) {
  return *rc::gen::resize(100, rc::gen::inRange(least, most + 1));
}

/// It shrinks to false.
inline bool oneIn(int64_t times) {
  return anyBetween(1, times) == times;
}

template <class T>
T anyOf(const std::vector<T>& choices) {
  return choices[anyBetween(0, std::ssize(choices) - 1)];
}

}  // namespace batchscope::test
