#pragma once

#include "engine/samples/made_tensors.h"

namespace batchscope::samples {

/// Returns chats in ChatML in which only the first prompt is masked, so that later questions are
/// trained.
std::vector<NamedTensor> promptTrainedBatch();

}  // namespace batchscope::samples
