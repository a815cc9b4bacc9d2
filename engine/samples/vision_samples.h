#pragma once

// Batches for Qwen2.5-VL, with their position ids.

#include <vector>

#include "engine/core/tensor.h"

namespace batchscope::samples {

std::vector<NamedTensor> imagesBatch();
std::vector<NamedTensor> videoBatch();
std::vector<NamedTensor> packedVisionBatch();
std::vector<NamedTensor> collapsedVideoBatch();
std::vector<NamedTensor> swappedGridBatch();

}  // namespace batchscope::samples
