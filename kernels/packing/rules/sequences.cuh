#pragma once

#include <cstdint>

#include "kernels/device/launch_shapes.cuh"
#include "kernels/intake/marks.h"

namespace batchscope::packing {

// These run over the sequences. Each writes the offending slot of a sequence, or -1.

struct FindDoubleBos {
  static constexpr int weight = 16;

  Span<const int64_t> ids;
  Span<const uint8_t> facts;
  Span<const int64_t> firstSlots;
  Span<const int64_t> lengths;
  int64_t bosId;
  Span<int64_t> offenders;

  BATCHSCOPE_KERNEL void operator()(int64_t sequence) const {
    offenders[sequence] = -1;
    if (lengths[sequence] < 2 || ids[firstSlots[sequence]] != bosId) {
      return;
    }
    int64_t second = firstSlots[sequence] + 1;
    while ((facts[second] & intake::SlotFact::Real) == 0) {
      ++second;
    }
    if (ids[second] == bosId) {
      offenders[sequence] = second;
    }
  }
};

struct FindUnsupervised {
  Span<const int64_t> firstSlots;
  Span<const int64_t> lengths;
  Span<const int64_t> spans;       ///< Each sequence lies in this span.
  Span<const int64_t> liveLabels;  ///< Each span has this many live labels.
  Span<int64_t> offenders;

  BATCHSCOPE_KERNEL void operator()(int64_t sequence) const {
    const bool offends = lengths[sequence] >= 2 && liveLabels[spans[sequence]] == 0;
    offenders[sequence] = offends ? firstSlots[sequence] : -1;
  }
};

}  // namespace batchscope::packing
