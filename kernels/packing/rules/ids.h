#pragma once

// The scans of the rules on input ids. Devices agree exactly.

#include <vector>

#include "kernels/common/maybe_id.h"
#include "kernels/packing/rules/collated_slots.h"

namespace batchscope::packing {

/// What a pass over all slots notes of their ids. The bits leave room for LabelEvidence, since one
/// pass notes both if the batch has labels.
struct IdEvidence {
  enum : uint8_t {
    OutOfRange = 64,
    Unknown = 128,  ///< It is the unknown token, and is no padding.
  };
};

struct IdRules {
  int64_t lastToken = INT64_MAX;
  MaybeId unknownId;

  BATCHSCOPE_KERNEL bool holds(int64_t id) const {
    return static_cast<uint64_t>(id) <= static_cast<uint64_t>(lastToken);
  }
};

/// Returns an IdEvidence for each slot.
Buffer<const uint8_t> screenIds(Device& device, const CollatedSlots& batch, const IdRules& rules);

/// The ids that a batch may hold though they are no tokens, besides its placeholders.
struct IdExemptions {
  bool negativesArePlaceholders = false;  ///< This does not cover the ignore index.
  bool minusOneFillsPadding = false;
  bool minusOneFillsHoles = false;
};

/// Lists the slots whose id is out of range, and neither a placeholder nor exempt.
Buffer<const int64_t> listBadIds(Device& device, const CollatedSlots& batch,
                                 const CountedMarks<uint8_t>& evidence,
                                 const std::vector<int64_t>& placeholderIds,
                                 IdExemptions exemptions);

/// Lists the unknown tokens that lie between known ones in their span. Any others may be padding.
Buffer<const int64_t> listUnknownTokens(Device& device, const CollatedSlots& batch,
                                        int64_t unknownId);

}  // namespace batchscope::packing
