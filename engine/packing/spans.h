#pragma once

#include <algorithm>

#include "engine/core/index_range.h"
#include "kernels/device/host_array.h"

namespace batchscope::packing {

/// The stretches between the boundaries of a batch. They cover its slots, and none is empty.
struct Spans {
  static constexpr int64_t noSequence = -1;

  HostArray<int64_t> offsets;
  HostArray<int64_t> lengths;    ///< They leave out padding.
  HostArray<int64_t> sequences;  ///< Each span has the number of its sequence, or noSequence.

  int64_t count() const { return lengths.size(); }

  IndexRange slotsOf(int64_t span) const { return {offsets[span], offsets[span + 1]}; }

  int64_t at(int64_t slot) const { return stretchAt(offsets, slot); }

  IndexRange around(int64_t slot) const { return slotsOf(at(slot)); }
};

}  // namespace batchscope::packing
