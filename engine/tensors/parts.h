#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/tensors/tiles.cuh"

namespace batchscope::tensors {

/// A large tensor is taken this many elements at a time, so that it need not be in memory whole.
inline constexpr int64_t elementsPerPart = int64_t{1024} * elementsPerStretch;

/// Calls `use(first, count, share)` for each part. `share` is that of the elements before it.
template <class Use>
void forEachPart(int64_t elements, const Use& use) {
  for (int64_t first = 0; first < elements; first += elementsPerPart) {
    use(first, std::min(elementsPerPart, elements - first),
        static_cast<double>(first) / static_cast<double>(elements));
  }
}

}  // namespace batchscope::tensors
