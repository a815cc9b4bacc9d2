#pragma once

#include "engine/intake/collated.h"

namespace batchscope::intake {

/// Settles a batch's task from --task, else from its names, its labels and its model's config. It
/// notes in the reading of the labels what follows from that. `votes` has a Vote for each slot, and
/// is empty without ids or labels. It does not recognise preference pairs that show only in the ids
/// of their rows, which readCollated does later.
FoundTask settleTask(const Context& context, const Batch& stored,
                     const Buffer<const uint8_t>& votes, Collated& batch);

}  // namespace batchscope::intake
