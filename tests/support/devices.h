#pragma once

#include <vector>

#include "engine/core/context.h"

namespace batchscope::test {

/// The CPU, the strict device, and the GPU if there is one.
const std::vector<Device*>& allDevices();

Context contextOn(Device& device);

/// For tests that are not about kernels. It is strict, so they check the kernels' use all the same.
Context strictContext();

template <class T>
std::vector<T> toVector(const HostArray<T>& array) {
  return {array.begin(), array.end()};
}

template <class T>
auto toVector(Device& device, const Buffer<T>& buffer) {
  return toVector(buffer.download(device));
}

/// Nothing, one, either side of a tile and of a GPU block, and several of the CPU's chunks.
inline std::vector<int64_t> awkwardSizes() {
  return {0, 1, 63, 64, 65, 255, 256, 257, 40'001};
}

}  // namespace batchscope::test
