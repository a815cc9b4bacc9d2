#pragma once

// A workload runs the kernels behind one of the benchmarks, on inputs like the benchmark's.

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "kernels/device/buffer.h"
#include "kernels/packing/slots.h"

namespace batchscope::selftest {

/// At this scale, a workload is about as large as the benchmark of its name.
inline constexpr int64_t fullScale = 64;

using Results = std::vector<Buffer<const std::byte>>;

/// A computation runs a workload's kernels, on inputs that it already holds on a device.
using Computation = std::function<Results()>;

struct Workload {
  std::string name;
  /// Any program that did this work would have to read at least this many bytes.
  int64_t bytesRead = 0;
  std::function<Computation(Device&)> upload;
};

Workload idPackingWorkload(int64_t scale);
Workload embedPackingWorkload(int64_t scale);
Workload checkingWorkload(int64_t scale);
Workload positionsWorkload(int64_t scale);
Workload poolingWorkload(int64_t scale);

template <class... Buffers>
Results resultsOf(const Buffers&... buffers) {
  return {buffers.template as<const std::byte>()...};
}

template <class T>
int64_t bytesOf(const HostArray<T>& array) {
  return bytesOfArray<T>(array.size());
}

/// Pads each sequence to a multiple of `unit`, on the side that the layout pads.
packing::Placement placeInChunks(const HostArray<int64_t>& lengths, int64_t unit,
                                 packing::Layout layout);

}  // namespace batchscope::selftest
