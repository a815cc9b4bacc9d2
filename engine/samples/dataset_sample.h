#pragma once

#include "engine/samples/files.h"

namespace batchscope::samples {

/// Two splits of chats in ChatML, as JSON Lines. One row trains a question, the rows of one source
/// lose their stop tokens, and some rows of the validation split are also in that for training.
Files chatDataset();

}  // namespace batchscope::samples
