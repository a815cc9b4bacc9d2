#pragma once

// What an engine is fed. Both throw Error unless the prompts are usable.

#include <vector>

#include "engine/core/dump.h"
#include "engine/trtllm/resolve.h"

namespace batchscope::trtllm {

/// The tensors of the spec's own layout, and with usable results those of the output.
std::vector<NamedTensor> engineTensorsOf(const Context& context, const Resolution& resolution);

enum class InputLayout : uint8_t { Packed, Padded };

/// The input, with the offsets or the mask by which a batch says where its sequences are.
Dump dumpOfEngineInput(const Context& context, const Resolution& resolution, InputLayout layout);

}  // namespace batchscope::trtllm
