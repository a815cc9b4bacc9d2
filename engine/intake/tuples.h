#pragma once

// Reads batches whose tensors have places and no names: the tuples of a TensorDataset, named
// tuples, and frozen dataclasses with slots, whose pickles hold only the values.

#include "engine/core/context.h"
#include "engine/intake/batch.h"

namespace batchscope::intake {

/// Marks the tensors of each such tuple as Pairing::Unnamed. The first is named `input_ids` for
/// now, so that the batch is found.
void markTuples(std::vector<Field>& fields);

/// Names those tensors by what their values show, and notes it. A pair whose second tensor is only
/// a mask is named so too.
void nameByValues(const Context& context, Batch& batch);

}  // namespace batchscope::intake
