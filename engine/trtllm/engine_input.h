#pragma once

// What an engine is fed. Both functions throw Error unless the prompts are usable.

#include <vector>

#include "engine/core/dump.h"
#include "engine/trtllm/resolve.h"

namespace batchscope::trtllm {

/// Returns the input tensors in the spec's own layout, and the output tensors too if the results
/// are usable.
std::vector<NamedTensor> engineTensorsOf(const Context& context, const Resolution& resolution);

enum class InputLayout : uint8_t { Packed, Padded };

/// Returns the input as a dump, with the offsets or the mask by which a batch says where its
/// sequences are.
Dump dumpOfEngineInput(const Context& context, const Resolution& resolution, InputLayout layout);

}  // namespace batchscope::trtllm
