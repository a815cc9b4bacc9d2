#pragma once

// Looks at the tokens that end documents. Devices agree exactly.

#include <vector>

#include "kernels/packing/rules/collated_slots.h"

namespace batchscope::packing {

struct Ending {
  enum : uint8_t {
    OpensRun = 1,  ///< It is one of the ids, and the token before it is another.
    IsDouble = 2,  ///< It is the second token of a run of exactly two equal ids.
    IsInRun = 4,   ///< It has a neighbour with its id.
    Closes = 8,    ///< It is the last token of its sequence.
    IsTrained = 16,
    DoubleCloses = 32,
  };
};

/// The tokens to look at.
struct EndingIds {
  std::vector<int64_t> ids;
  bool areExcluded = false;  ///< All tokens but those with the ids are looked at.
  int64_t shift = 0;
  /// If it is set, a repeated token that is not trained may be padding, and is not marked as
  /// double.
  bool mayPad = false;
};

/// Returns an Ending for each of the slots. It is 0 for padding, and for a token that is not looked
/// at.
Buffer<const uint8_t> markEndings(Device& device, const CollatedSlots& batch,
                                  Span<const int64_t> slots, const EndingIds& wanted);

}  // namespace batchscope::packing
