#pragma once

#include "engine/intake/containers.h"

namespace batchscope::intake {

/// Makes one batch of a list of samples, with a row for each. Its ragged fields are the rank-1
/// tensors that all samples have. A sample that cannot be used gets an empty row and a Defect, so
/// that the others are still checked. Returns nothing, and leaves the items, if they are batches.
std::optional<FoundBatch> joinSamples(std::vector<FoundBatch>& items, std::string_view anchorName,
                                      int64_t ignoreIndex);

}  // namespace batchscope::intake
