#pragma once

#include <cstdint>

namespace batchscope::packing {

/// The largest count up to `most` for which `holds`. It holds for 0, and for all below one that
/// does.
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
