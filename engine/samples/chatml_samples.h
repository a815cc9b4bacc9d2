#pragma once

#include "engine/samples/made_tensors.h"

namespace batchscope::samples {

/// Chats in ChatML, masked by the length of their first prompt, so that later questions are
/// trained.
std::vector<NamedTensor> promptTrainedBatch();

}  // namespace batchscope::samples
