#pragma once

// TensorRT-LLM's test resources for people, without the findings.

#include <string>

#include "app/cli/terminal.h"
#include "engine/tokenizer/tokenizer.h"
#include "engine/trtllm/resolve.h"
#include "engine/trtllm/scan.h"

namespace batchscope::cli {

/// The engines against the results.
std::string scanText(const trtllm::ResourceTree& tree, const trtllm::Scan& scan,
                     const Styles& styles);

/// The paths, and each prompt with its beams under it. `tokenizer` may be null.
std::string resolutionText(const trtllm::Resolution& resolution, const Styles& styles,
                           const tokenizer::Tokenizer* tokenizer);

}  // namespace batchscope::cli
