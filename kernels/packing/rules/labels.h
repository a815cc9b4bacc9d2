#pragma once

// One pass finds the faults of all rules on labels, since reading the labels is most of the work.
// Devices agree exactly.

#include <cstdint>
#include <vector>

#include "kernels/common/maybe_id.h"
#include "kernels/packing/rules/collated_slots.h"
#include "kernels/packing/rules/ids.h"

namespace batchscope::packing {

/// What the pass over all slots notes. None of it is a fault by itself.
struct LabelEvidence {
  enum : uint8_t {
    Suspect = 1,         ///< The quick tests could not clear the slot.
    UnmarkedInside = 2,  ///< It is real, unmarked, and neither the first nor the last of its row.
    LiveInSequence = 4,
  };
};

/// What is wrong with a suspect. Suspects are few, so there is room for a bit for every rule.
struct LabelFault {
  enum : uint32_t {  // NOLINT(performance-enum-size): this is the width of the marks.
    Placeholder = 1,
    OutOfRange = 2,
    Leak = 4,
    OnPadding = 8,
    Mismatch = 16,
    EosMasked = 32,
    TrainsStop = 64,        ///< It is no fault, but shows that an unshifted label is a stop token.
    AtSeam = 128,           ///< It asks for the token across a certain seam of a shard.
    RepeatsFarChunk = 256,  ///< It is at a seam, and equals the first id of the rank's next chunk.
    RepeatsStop = 512,      ///< Its id is a stop id, and so is the one before it.
  };
};

struct LabelRules {
  int64_t shift = 0;                ///< The label at slot t asks for the token at t + shift.
  bool followIds = false;           ///< Most labels equal the id that they ask for.
  bool lastLabelIsIgnored = false;  ///< This trainer ignores the last label of every sequence.
  bool knowsStops = false;          ///< The stop ids are known to be EOS, and were not guessed.
  bool maskMayHideStop = false;     ///< The loss mask is the attention mask too, as in a rollout.
  bool padIsDistinct = false;       ///< The pad id is known to be no stop id.
  MaybeId padId;
  IdRules ids;
};

/// The tokens that the rules on labels look out for.
struct LabelLandmarks {
  std::vector<int64_t> placeholderIds;
  std::vector<int64_t> stopIds;
};

struct LabelFaults {
  CountedMarks<uint8_t> evidence;  ///< Each slot has a LabelEvidence and an IdEvidence.
  Buffer<const int64_t> suspects;  ///< These are slots, in rising order.
  CountedMarks<uint32_t> faults;   ///< Each suspect has a LabelFault.

  /// Lists the slots that have the fault, in rising order.
  Buffer<const int64_t> slotsWith(Device& device, uint32_t fault) const;
};

/// Finds the faults of the labels, which the batch must have. It takes two steps, with one wait for
/// the device between them.
class LabelScreening {
 public:
  LabelScreening(Device& device, const CollatedSlots& batch, LabelLandmarks landmarks,
                 const LabelRules& rules);

  const CountedMarks<uint8_t>& evidence() const { return evidence_; }

  LabelFaults finish(Device& device, const CollatedSlots& batch) const;

 private:
  LabelLandmarks landmarks_;
  LabelRules rules_;
  CountedMarks<uint8_t> evidence_;
  MarkedList<uint8_t> suspects_;
};

}  // namespace batchscope::packing
