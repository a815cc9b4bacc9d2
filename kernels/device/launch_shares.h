#pragma once

// A launch for kernels that add up what they see, and hand it in with a few atomics. On a GPU the
// threads of a warp take the items of a stretch in turns, so that their loads coalesce.

#include <cstdint>

#include "kernels/device/launch.h"

namespace batchscope {

/// The items of one call: `begin`, `begin + step`, and so on, below `end`.
struct Share {
  int64_t begin;
  int64_t end;
  int64_t step;

  /// No call of `use(index)` may read an element that another writes.
  template <class Use>
  BATCHSCOPE_KERNEL void forEach(const Use& use) const {
    const int64_t last = end;
    BATCHSCOPE_INDEPENDENT_ITEMS
    for (int64_t index = begin; index < last; index += step) {
      use(index);
    }
  }
};

template <class Kernel>
struct ShareLaunch {
  static constexpr int warp = 32;
  static constexpr int stretch = warp * Kernel::itemsPerThread;

  int64_t count;
  Kernel kernel;

  int64_t threads() const { return divideRoundingUp(count, stretch) * warp; }

  BATCHSCOPE_KERNEL void operator()(int64_t thread) const {
    const int64_t start = thread / warp * stretch;
    if (const int64_t begin = start + thread % warp; begin < count) {
      kernel(Kernel::itemsPerThread == 1 ? Share{begin, begin + 1, 1}
                                         : Share{begin, lesser(start + stretch, count), warp});
    }
  }

  /// A CPU's chunk.
  void operator()(int64_t begin, int64_t end) const { kernel(Share{begin, end, 1}); }
};

/// Covers `count` items with calls of `kernel(Share)`. No share is empty. On a GPU one has up to
/// `Kernel::itemsPerThread` items, and on a CPU it is a whole chunk.
template <class Kernel>
void launchShares(Device& device, int64_t count, const Kernel& kernel) {
  if (count <= 0) {
    return;
  }
  const ShareLaunch<Kernel> shares{count, kernel};
  if (device.kind() == DeviceKind::Cpu) {
    cpu::run(count, detail::weightOf<Kernel>(), shares);
  } else {
    detail::launchItemByItem(device, shares.threads(), shares);
  }
}

}  // namespace batchscope
