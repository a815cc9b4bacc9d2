#pragma once

#include <cstdint>

#include "kernels/device/intrinsics.cuh"

namespace batchscope::tensors {

/// Float sums go by tiles of this many elements, combined in order, so that devices agree.
inline constexpr int elementsPerTile = 1024;

/// So many neighbouring tiles take the elements of one stretch in turns. Then neighbouring GPU
/// threads read neighbouring memory.
inline constexpr int tilesPerStretch = 32;
inline constexpr int elementsPerStretch = tilesPerStretch * elementsPerTile;

inline int64_t tileCountOf(int64_t elements) {
  return divideRoundingUp(elements, elementsPerStretch) * tilesPerStretch;
}

template <class Use>
BATCHSCOPE_KERNEL void forEachOfTile(int64_t tile, int64_t elements, const Use& use) {
  const int64_t start = tile / tilesPerStretch * elementsPerStretch;
  const int64_t end = lesser(start + elementsPerStretch, elements);
  for (int64_t index = start + tile % tilesPerStretch; index < end; index += tilesPerStretch) {
    use(index);
  }
}

}  // namespace batchscope::tensors
