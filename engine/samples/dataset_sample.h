#pragma once

#include "engine/samples/files.h"

namespace batchscope::samples {

/// Returns two splits of chats in ChatML, as JSON Lines. One row trains a question, the rows of one
/// source lose their stop tokens, and some rows of the validation split are also in the training
/// split.
Files chatDataset();

}  // namespace batchscope::samples
