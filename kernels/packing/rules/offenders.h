#pragma once

#include <cstdint>

#include "kernels/common/rows.h"
#include "kernels/device/algorithms.h"

namespace batchscope::packing {

/// The result of a scan that has written a slot for each sequence that offends, and -1 for any
/// other. Whether there are any comes with the next wait for the device.
class Offenders {
 public:
  Offenders() = default;

  Offenders(Device& device, const Buffer<const int64_t>& slots)
      : slots_(slots), greatest_(beginReduce(device, slots, Reduction::Max)) {}

  Buffer<const int64_t> list(Device& device) const {
    return slots_.empty() || greatest_[0] < 0 ? Buffer<const int64_t>()
                                              : withoutNegatives(device, slots_);
  }

 private:
  Buffer<const int64_t> slots_;
  Fetch<int64_t> greatest_;
};

}  // namespace batchscope::packing
