#pragma once

// A resolution for other programs. With a tokenizer, which may be null, both also have the text.

#include <string>

#include "engine/tokenizer/tokenizer.h"
#include "engine/trtllm/resolve.h"

namespace batchscope::trtllm {

/// What `trtllm --json` prints with a spec.
std::string jsonOf(const Resolution& resolution, const tokenizer::Tokenizer* tokenizer);

/// One line for each generated token, and for each end id.
std::string csvOfBeams(const Resolution& resolution, const tokenizer::Tokenizer* tokenizer);

}  // namespace batchscope::trtllm
