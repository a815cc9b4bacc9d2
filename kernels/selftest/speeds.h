#pragma once

#include <functional>
#include <string>
#include <vector>

#include "kernels/device/device.h"

namespace batchscope {

struct Speed {
  std::string name;
  /// This is the time with the inputs already on the device, and the outputs left there.
  double residentMs = 0;
  double transferredMs = 0;  ///< This is the time from host memory to host memory.
  /// This is the speed without transfers, in GB/s. Each input and output is counted once.
  double rate = 0;
};

struct Speeds {
  /// This is the speed of a copy within the device, in GB/s, counting both reads and writes.
  double copyRate = 0;
  std::vector<Speed> workloads;
};

/// Times the kernels of the benchmarks. A GPU gets their full sizes and other devices a part.
Speeds measureSpeeds(Device& device, const std::function<void(double)>& onProgress);

}  // namespace batchscope
