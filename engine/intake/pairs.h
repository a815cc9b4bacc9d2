#pragma once

// The (x, y) pairs that nanoGPT's and torchtitan's data loaders yield.

#include <vector>

#include "engine/core/context.h"
#include "engine/intake/batch.h"

namespace batchscope::intake {

/// Finds the labels of each `({"input": ids}, labels)` pair, and of a pair of lists of those, which
/// pipelining makes. It names the two `input_ids` and `shift_labels`, side by side.
void nameLabelsOfKeyedPairs(std::vector<Field>& fields);

/// Renames the tensors of each plain pair to `input_ids` and `labels`.
void namePairs(std::vector<Field>& fields);

/// If the batch was a pair, this adds a note that says so. It also takes -1 as the ignore index if
/// the labels use that and never -100.
void describePair(const Context& context, Batch& batch);

}  // namespace batchscope::intake
