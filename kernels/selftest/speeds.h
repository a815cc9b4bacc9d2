#pragma once

#include <functional>
#include <string>
#include <vector>

#include "kernels/device/device.h"

namespace batchscope {

struct Speed {
  std::string name;
  double residentMs = 0;     ///< with the inputs on the device, and the outputs left there
  double transferredMs = 0;  ///< from host memory to host memory
  double rate = 0;           ///< GB/s of inputs and outputs, each counted once, without transfers
};

struct Speeds {
  double copyRate = 0;  ///< GB/s, read and written, of a copy within the device
  std::vector<Speed> workloads;
};

/// Times the kernels of the benchmarks. A GPU gets their full sizes and other devices a part.
Speeds measureSpeeds(Device& device, const std::function<void(double)>& onProgress);

}  // namespace batchscope
