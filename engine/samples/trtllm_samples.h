#pragma once

#include "engine/samples/files.h"

namespace batchscope::samples {

/// Test resources as TensorRT-LLM lays them out, with a few planted faults. No engine ran: the
/// beams are the samples' sentences, and the engine files are empty.
Files resourceTree();

}  // namespace batchscope::samples
