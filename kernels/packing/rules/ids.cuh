#pragma once

#include <cstdint>

#include "kernels/common/maybe_id.h"
#include "kernels/device/intrinsics.cuh"
#include "kernels/device/launch_shapes.cuh"
#include "kernels/intake/marks.h"
#include "kernels/packing/rules/ids.h"

namespace batchscope::packing {

BATCHSCOPE_KERNEL uint8_t evidenceOfId(int64_t id, uint8_t facts, const IdRules& rules) {
  return bitsIf(!rules.holds(id), IdEvidence::OutOfRange) |
         (bitsIf(rules.unknownId.given) & bitsIf((facts & intake::SlotFact::Real) != 0) &
          bitsIf(id == rules.unknownId.value, IdEvidence::Unknown));
}

struct ScreenIds {
  Span<const int64_t> ids;
  Span<const uint8_t> facts;
  IdRules rules;
  Span<uint8_t> evidence;

  BATCHSCOPE_KERNEL void operator()(int64_t slot) const {
    evidence[slot] = evidenceOfId(ids[slot], facts[slot], rules);
  }
};

/// Runs over the slots whose id is out of range, and writes each one again, or -1 if it is exempt.
struct FindBadIds {
  Span<const int64_t> suspects;
  Span<const int64_t> ids;
  Span<const uint8_t> facts;
  Span<const int64_t> placeholderIds;
  IdExemptions exemptions;
  int64_t ignoreIndex;
  Span<int64_t> offenders;

  BATCHSCOPE_KERNEL void operator()(int64_t suspect) const {
    const int64_t slot = suspects[suspect];
    const int64_t id = ids[slot];
    const bool isFiller =
        id == -1 && ((facts[slot] & intake::SlotFact::Real) != 0 ? exemptions.minusOneFillsHoles
                                                                 : exemptions.minusOneFillsPadding);
    const bool isExempt = isFiller || isAmong(placeholderIds, id) ||
                          (exemptions.negativesArePlaceholders && id < 0 && id != ignoreIndex);
    offenders[suspect] = isExempt ? -1 : slot;
  }
};

/// Runs over the spans. It clears the flags of all slots but those strictly between the span's
/// `first` and `last`.
struct KeepBetween {
  Span<const int64_t> first;
  Span<const int64_t> last;
  Span<uint8_t> flags;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    flags[slot.index] &=
        bitsIf(slot.index > first[slot.segment] && slot.index < last[slot.segment]);
  }
};

}  // namespace batchscope::packing
