#pragma once

#include <cstdint>

#include "kernels/device/launch.h"

namespace batchscope::tensors {

/// Float sums go by tiles of this many elements, combined in order, so that devices agree. A tile
/// is one GPU thread.
inline constexpr int elementsPerTile = 128;

/// This many neighbouring tiles take the elements of one stretch in turns. Then neighbouring GPU
/// threads read neighbouring memory.
inline constexpr int tilesPerStretch = 32;
inline constexpr int elementsPerStretch = tilesPerStretch * elementsPerTile;

inline int64_t tileCountOf(int64_t elements) {
  return divideRoundingUp(elements, elementsPerStretch) * tilesPerStretch;
}

/// Runs over the stretches, and merges the results of each one's tiles in order.
template <class Result>
struct MergeTiles {
  static constexpr int weight = 8 * tilesPerStretch;

  Span<const Result> tiles;
  Span<Result> stretches;

  BATCHSCOPE_KERNEL void operator()(int64_t stretch) const {
    Result all = tiles[stretch * tilesPerStretch];
    for (int tile = 1; tile < tilesPerStretch; ++tile) {
      all.merge(tiles[stretch * tilesPerStretch + tile]);
    }
    stretches[stretch] = all;
  }
};

/// Merges the results of tiles into `total`. Only one for each stretch comes to the host.
template <class Result>
void mergeTiles(Device& device, const Buffer<Result>& tiles, Result& total) {
  const Buffer<Result> stretches(device, tiles.size() / tilesPerStretch);
  launch(device, stretches.size(), MergeTiles<Result>{tiles, stretches});
  for (const Result& stretch : stretches.download(device)) {
    total.merge(stretch);
  }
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
