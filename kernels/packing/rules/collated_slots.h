#pragma once

#include "kernels/intake/slot_facts.h"

namespace batchscope::packing {

/// A collated batch on a device, as the kernels of the rules read it.
struct CollatedSlots {
  const intake::SlotTensors& tensors;
  const intake::SpanLayout& layout;
  const intake::FoundSequences& sequences;
};

}  // namespace batchscope::packing
