#pragma once

#include "kernels/packing/rules/collated_slots.h"

namespace batchscope::packing {

struct PositionFault {
  enum : uint8_t {
    NotReset = 1,
    Break = 2,
    BreakOffCentre = 4,  ///< The break is not where a CP shard has its one jump.
  };
};

/// Returns a PositionFault for each slot. The batch must have position ids, the least of which is
/// `base`. Devices agree exactly.
Buffer<const uint8_t> findPositionFaults(Device& device, const CollatedSlots& batch, int64_t base);

}  // namespace batchscope::packing
