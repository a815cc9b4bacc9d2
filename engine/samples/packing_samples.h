#pragma once

#include <vector>

#include "engine/core/tensor.h"

namespace batchscope::samples {

std::vector<NamedTensor> speechBatch();
std::vector<NamedTensor> tinyBatch();

}  // namespace batchscope::samples
