#pragma once

// The scans of the rules on what an attention mask hides. Devices agree exactly.

#include "kernels/common/maybe_id.h"
#include "kernels/packing/rules/collated_slots.h"
#include "kernels/packing/rules/offenders.h"

namespace batchscope::packing {

/// Finds the first slot of each sequence that opens its row with at least `leastRun` pad ids, and
/// then goes on with text.
Offenders findAttendedPadding(Device& device, const CollatedSlots& batch, int64_t padId,
                              int64_t leastRun);

/// Finds, for each sequence that has padding right before its first trained token, the first slot
/// of that padding. The label at slot t asks for the token at t + shift.
Offenders findPaddingBeforeAnswers(Device& device, const CollatedSlots& batch, int64_t shift);

/// Classifies a slot that the mask hides, if a real token follows it in its row.
struct HiddenSlot {
  enum : uint8_t {
    Varied = 1,        ///< Its id differs from those of its hidden neighbours, as in a text.
    Lone = 2,          ///< It is the only hidden slot between two tokens of one text.
    InnerPadding = 4,  ///< It follows a token, and a hidden neighbour has the same id.
  };
};

/// Flags each sequence that has hidden slots within it, or varied ones before it. If none has, the
/// mask plainly hides padding alone.
Buffer<const uint8_t> flagGaps(Device& device, const CollatedSlots& batch);

/// Returns a HiddenSlot for each slot. Only the columns before `endColumn` are judged. The batch
/// must have ids and a mask.
Buffer<const uint8_t> markHiddenSlots(Device& device, const CollatedSlots& batch,
                                      MaybeId distinctPadId, int64_t endColumn);

}  // namespace batchscope::packing
