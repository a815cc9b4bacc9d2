#pragma once

// A ragged launch for kernels that have something to work out for each segment. On a CPU they do so
// once for many items, and then loop over these in a way that is vectorised.

#include <algorithm>
#include <cstdint>

#include "kernels/device/launch.h"

namespace batchscope {

/// Neighbouring places of one segment: on a GPU one, and on a CPU as many as the chunk has.
struct RaggedRun {
  int64_t segment;
  int64_t start;  ///< the index of the segment's first item, among all
  int64_t size;   ///< of the segment
  int64_t begin;
  int64_t end;

  BATCHSCOPE_KERNEL bool holds(int64_t place) const { return place >= begin && place < end; }

  BATCHSCOPE_KERNEL RaggedRun within(int64_t from, int64_t upTo) const {
    return {segment, start, size, greater(begin, from), lesser(end, upTo)};
  }

  /// No call of `use(place)` may read what another writes.
  template <class Use>
  BATCHSCOPE_KERNEL void forEach(const Use& use) const {
    const int64_t last = end;
    BATCHSCOPE_INDEPENDENT_ITEMS
    for (int64_t place = begin; place < last; ++place) {
      use(place);
    }
  }
};

template <class Kernel>
struct RunLaunch {
  Span<const int64_t> offsets;
  Kernel kernel;

  BATCHSCOPE_KERNEL void operator()(int64_t index) const {
    runOn(lastAtMost(offsets, index), index, index + 1);
  }

  /// A CPU's chunk.
  void operator()(int64_t begin, int64_t end) const {
    for (int64_t segment = lastAtMost(offsets, begin); offsets[segment] < end; ++segment) {
      if (offsets[segment] < offsets[segment + 1]) {
        runOn(segment, std::max(begin, offsets[segment]), std::min(end, offsets[segment + 1]));
      }
    }
  }

  BATCHSCOPE_KERNEL void runOn(int64_t segment, int64_t begin, int64_t end) const {
    const int64_t start = offsets[segment];
    kernel(RaggedRun{segment, start, offsets[segment + 1] - start, begin - start, end - start});
  }
};

/// Covers the segments with calls of `kernel(RaggedRun)`. No run is empty.
template <class Kernel>
void launchRuns(Device& device, const Segments& segments, const Kernel& kernel) {
  if (segments.items <= 0) {
    return;
  }
  const RunLaunch<Kernel> runs{segments.offsets, kernel};
  if (device.kind() == DeviceKind::Cpu) {
    cpu::run(segments.items, detail::weightOf<Kernel>(), runs);
  } else {
    detail::launchItemByItem(device, segments.items, runs);
  }
}

}  // namespace batchscope
