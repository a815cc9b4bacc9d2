#pragma once

// The scans behind the rules on a collated batch. Devices agree exactly.

#include <cstdint>
#include <optional>
#include <vector>

#include "kernels/common/maybe_id.h"
#include "kernels/intake/slot_facts.h"

namespace batchscope::packing {

struct SequenceFault {
  enum : uint8_t {
    NotReset = 1,
    Break = 2,
    BreakOffCentre = 4,  ///< not where a CP shard has its one jump
    DoubleBos = 8,
    Unsupervised = 16,
  };
};

struct LabelFault {
  enum : uint8_t {
    Placeholder = 1,
    OutOfRange = 2,
    Leak = 4,
    OnPadding = 8,
    Mismatch = 16,
    EosMasked = 32,

    // No faults, but evidence for some.
    UnmarkedInside = 64,  ///< real, unmarked, and neither the first nor the last of its row
    LiveInSequence = 128,
  };
};

struct LabelRules {
  int64_t shift = 0;                ///< the label at slot t asks for the token at t + shift
  bool followIds = false;           ///< whether most labels equal the id that they ask for
  bool lastLabelIsIgnored = false;  ///< by this trainer, in every sequence
  MaybeId vocabSize;
  MaybeId eosId;
  MaybeId stopId;  ///< EOS, or a guess at it
  MaybeId distinctPadId;
};

/// A collated batch on a device.
struct CollatedSlots {
  const intake::SlotTensors& tensors;
  const intake::SpanLayout& layout;
  const intake::FoundSequences& sequences;
};

/// The marks are LabelFault. There must be labels.
Buffer<const uint8_t> findLabelFaults(Device& device, const CollatedSlots& batch,
                                      const std::vector<int64_t>& placeholderIds,
                                      const LabelRules& rules);

/// The marks are SequenceFault. `labelFaults` is empty without labels.
Buffer<const uint8_t> findSequenceFaults(Device& device, const CollatedSlots& batch,
                                         Span<const uint8_t> labelFaults, int64_t base,
                                         std::optional<int64_t> bosId);

/// The slots before a row's last offset where `seq_idx` changes and no span starts, or the reverse.
Buffer<const int64_t> listStrayChanges(Device& device, const CollatedSlots& batch,
                                       Span<const int64_t> lastOffsets);

}  // namespace batchscope::packing
