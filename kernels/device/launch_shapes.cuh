#pragma once

// How a GPU thread finds its work in a ragged or a lane launch. The strict device runs these very
// adaptors, which leaves only the grid-stride loop for a GPU alone to run.

#include <cstdint>

#include "kernels/device/intrinsics.cuh"

namespace batchscope {

struct RaggedItem {
  /// How far reaches() can see.
  static constexpr int reach = 3;

  int64_t index;    ///< among all items
  int64_t segment;  ///< the one that holds it
  int64_t place;    ///< within that segment
  int before;       ///< its neighbours in that segment, up to `reach`
  int after;

  BATCHSCOPE_KERNEL static RaggedItem at(int64_t index, int64_t segment, int64_t start,
                                         int64_t end) {
    return {index, segment, index - start, static_cast<int>(lesser<int64_t>(index - start, reach)),
            static_cast<int>(lesser<int64_t>(end - 1 - index, reach))};
  }

  /// Whether the item at `index + offset` is in the same segment. Away from a segment's ends the
  /// compiler knows the answer, so a kernel that asks this, and not `place`, can be vectorised.
  BATCHSCOPE_KERNEL bool reaches(int offset) const { return -offset <= before && offset <= after; }
};

template <class Kernel>
struct RaggedLaunch {
  Span<const int64_t> offsets;
  Kernel kernel;

  BATCHSCOPE_KERNEL void operator()(int64_t index) const {
    const int64_t segment = lastAtMost(offsets, index);
    kernel(RaggedItem::at(index, segment, offsets[segment], offsets[segment + 1]));
  }
};

/// `Width` neighbouring columns of one row, from a multiple of `Width` on.
template <int Width>
struct LaneItem {
  int64_t row;
  int64_t column;
};

template <class Kernel>
struct LaneLaunch {
  static constexpr int width = wideBytes / sizeof(typename Kernel::Lane);

  int64_t columns;
  Kernel kernel;

  BATCHSCOPE_KERNEL int64_t itemsPerRow() const { return divideRoundingUp(columns, width); }

  BATCHSCOPE_KERNEL void operator()(int64_t index) const {
    const int64_t row = index / itemsPerRow();
    const int64_t first = (index - row * itemsPerRow()) * width;
    if (first + width <= columns) {
      kernel(LaneItem<width>{row, first});
      return;
    }
    for (int64_t column = first; column < columns; ++column) {
      kernel(LaneItem<1>{row, column});
    }
  }
};

}  // namespace batchscope
