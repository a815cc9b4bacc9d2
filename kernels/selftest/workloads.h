#pragma once

// The kernels behind the benchmarks, on inputs like theirs.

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

/// Holds its inputs on a device.
using Computation = std::function<Results()>;

struct Workload {
  std::string name;
  int64_t bytesRead = 0;  ///< the least that any program would have to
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
