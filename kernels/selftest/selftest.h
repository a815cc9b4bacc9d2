#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "kernels/device/device.h"

namespace batchscope {

struct SelftestResult {
  std::string name;
  bool agrees = false;
  double deviceMs = 0;  ///< The time includes the transfers.
  double cpuMs = 0;
};

/// Runs every kernel on about `size` seeded elements, on `device` and on the CPU, and compares
/// the results bit for bit. `onProgress` gets the share that is done.
std::vector<SelftestResult> runSelftest(Device& device, int64_t size,
                                        const std::function<void(double)>& onProgress);

}  // namespace batchscope
