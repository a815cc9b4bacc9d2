#pragma once

// Runs a kernel: a small struct of Spans with a BATCHSCOPE_KERNEL call operator. Items run in any
// order. A kernel whose items each touch many elements says so in `static constexpr int weight`.

#include <cstdint>
#include <type_traits>
#include <typeinfo>

#include "kernels/device/buffer.h"
#include "kernels/device/cpu_loops.h"
#include "kernels/device/launch_shapes.cuh"
#include "kernels/device/strict_device.h"

namespace batchscope {

namespace cuda {

/// Defined in cuda_launch.cuh, and instantiated for each kernel in its area's .cu file.
template <class Kernel>
void launch(Device& device, int64_t count, const Kernel& kernel);

}  // namespace cuda

namespace detail {

template <class Kernel>
constexpr int64_t weightOf() {
  if constexpr (requires { Kernel::weight; }) {
    return Kernel::weight;
  } else {
    return 1;
  }
}

template <class Kernel>
void launchItemByItem(Device& device, int64_t count, const Kernel& kernel) {
  static_assert(std::is_trivially_copyable_v<Kernel>, "a kernel is copied to the GPU bit by bit");
#ifndef BATCHSCOPE_WITHOUT_CUDA
  if (device.kind() == DeviceKind::Cuda) {
    cuda::launch(device, count, kernel);
    return;
  }
#endif
  dynamic_cast<StrictDevice&>(device).launch(typeid(Kernel), count, kernel);
}

}  // namespace detail

/// Calls `kernel(index)` for each index below `count`.
template <class Kernel>
void launch(Device& device, int64_t count, const Kernel& kernel) {
  if (count <= 0) {
    return;
  }
  if (device.kind() == DeviceKind::Cpu) {
    cpu::run(count, detail::weightOf<Kernel>(), cpu::FlatLoop<Kernel>{kernel});
  } else {
    detail::launchItemByItem(device, count, kernel);
  }
}

/// Runs of items that lie end to end. Any of them may be empty.
struct Segments {
  Buffer<const int64_t> offsets;  ///< starts at 0, never falls, and ends at `items`
  int64_t items = 0;

  int64_t count() const { return offsets.empty() ? 0 : offsets.size() - 1; }

  /// For segments that are all of one length.
  int64_t evenWidth() const { return count() == 0 ? 0 : items / count(); }
};

inline Segments uploadSegments(Device& device, const HostArray<int64_t>& offsets) {
  return {upload(device, offsets), offsets.empty() ? 0 : offsets[offsets.size() - 1]};
}

/// Calls `kernel(RaggedItem)` for each item of each segment. The work is spread over items, so one
/// huge segment among many tiny ones costs nothing extra.
template <class Kernel>
void launchRagged(Device& device, const Segments& segments, const Kernel& kernel) {
  if (segments.items <= 0) {
    return;
  }
  if (device.kind() == DeviceKind::Cpu) {
    cpu::run(segments.items, detail::weightOf<Kernel>(),
             cpu::RaggedLoop<Kernel>{segments.offsets, kernel});
  } else {
    detail::launchItemByItem(device, segments.items,
                             RaggedLaunch<Kernel>{segments.offsets, kernel});
  }
}

/// Covers a table of `Kernel::Lane` with calls of `kernel(LaneItem<Width>)`. An item is as wide as
/// the device likes: 16 bytes on a GPU, up to 320 on a CPU, and one lane for the rest of a row.
template <class Kernel>
void launchLanes(Device& device, int64_t rows, int64_t columns, const Kernel& kernel) {
  if (rows <= 0 || columns <= 0) {
    return;
  }
  if (device.kind() == DeviceKind::Cpu) {
    cpu::run(rows, columns * detail::weightOf<Kernel>(), cpu::LaneLoop<Kernel>{columns, kernel});
  } else {
    const LaneLaunch<Kernel> items{columns, kernel};
    detail::launchItemByItem(device, rows * items.itemsPerRow(), items);
  }
}

}  // namespace batchscope
