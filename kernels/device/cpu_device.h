#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "kernels/device/device.h"

namespace batchscope {

std::unique_ptr<Device> makeCpuDevice();

/// A CPU device that all threads may share, for work whose input and result are both on the host.
Device& hostDevice();

namespace cpu {

/// Covers [0, count) with calls of `body(begin, end)` on all cores.
void forChunks(int64_t count, int64_t weight, const std::function<void(int64_t, int64_t)>& body);

}  // namespace cpu

}  // namespace batchscope
