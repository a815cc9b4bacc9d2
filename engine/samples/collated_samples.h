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

/// No batch, but the lengths of a data set.
std::vector<NamedTensor> dataSetLengths();

}  // namespace batchscope::samples
