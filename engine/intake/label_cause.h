#pragma once

#include <string>

#include "engine/intake/collated.h"

namespace batchscope::intake {

/// Why labels follow the ids at no offset.
struct LabelCause {
  std::string text;  ///< It is a whole clause, or empty if no cause shows.
  /// It is set if the labels are plainly a copy of the ids, as only those of a causal model are.
  bool showsCopy = false;
};

/// Looks for the cause at the first labels that are not the ids that they should be. `votes` has a
/// Vote for each slot.
LabelCause findLabelCause(Device& device, const Collated& batch,
                          const Buffer<const uint8_t>& votes);

}  // namespace batchscope::intake
