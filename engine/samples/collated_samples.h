#pragma once

// Batches as collators hand them to a model: a clean one, and one for each common fault.

#include <vector>

#include "engine/core/tensor.h"

namespace batchscope::samples {

std::vector<NamedTensor> chatBatch();
std::vector<NamedTensor> padIsEosBatch();
std::vector<NamedTensor> labelLeakBatch();
std::vector<NamedTensor> doubleShiftBatch();
std::vector<NamedTensor> maskLeakBatch();
std::vector<NamedTensor> microBatches();
std::vector<NamedTensor> longContextBatch();

/// Returns the lengths of a dataset's samples, and not a batch.
std::vector<NamedTensor> dataSetLengths();

}  // namespace batchscope::samples
