#pragma once

// Batches that hold several answers to each prompt, under the names that TRL gives them.

#include <vector>

#include "engine/core/tensor.h"

namespace batchscope::samples {

std::vector<NamedTensor> pairBatch();
std::vector<NamedTensor> rolloutBatch();

}  // namespace batchscope::samples
