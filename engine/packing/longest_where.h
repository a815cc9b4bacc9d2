#pragma once

#include <cstdint>

namespace batchscope::packing {

/// Returns the largest count up to `most` for which `holds` is true, by bisection. It must be true
/// for 0, and for every count below one for which it is true.
template <class Holds>
int64_t longestWhere(int64_t most, const Holds& holds) {
  int64_t least = 0;
  while (least < most) {
    const int64_t middle = most - (most - least) / 2;
    if (holds(middle)) {
      least = middle;
    } else {
      most = middle - 1;
    }
  }
  return least;
}

}  // namespace batchscope::packing
