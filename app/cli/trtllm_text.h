#pragma once

// These functions describe TensorRT-LLM's test resources for people, and leave out the findings.

#include <string>

#include "app/cli/terminal.h"
#include "engine/tokenizer/tokenizer.h"
#include "engine/trtllm/resolve.h"
#include "engine/trtllm/scan.h"

namespace batchscope::cli {

/// Returns a table that pairs a tree's engines with its results.
std::string scanText(const trtllm::ResourceTree& tree, const trtllm::Scan& scan,
                     const Styles& styles);

/// Returns the paths of a spec, and each prompt with its beams under it. `tokenizer` may be null.
std::string resolutionText(const trtllm::Resolution& resolution, const Styles& styles,
                           const tokenizer::Tokenizer* tokenizer);

}  // namespace batchscope::cli
