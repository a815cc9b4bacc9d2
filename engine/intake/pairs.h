#pragma once

// The (x, y) pairs that nanoGPT's and torchtitan's data loaders yield.

#include <vector>

#include "engine/core/context.h"
#include "engine/intake/batch.h"

namespace batchscope::intake {

/// Renames the tensors of each pair to `input_ids` and `shift_labels`.
void namePairs(std::vector<Field>& fields);

/// For a batch that was a pair: notes that, and takes -1 as the ignore index if it uses that.
void describePair(const Context& context, Batch& batch);

}  // namespace batchscope::intake
