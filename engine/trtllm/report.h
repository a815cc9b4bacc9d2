#pragma once

// These functions write a resolution for other programs. If the tokenizer is not null, they also
// write the text of the tokens.

#include <string>

#include "engine/tokenizer/tokenizer.h"
#include "engine/trtllm/resolve.h"

namespace batchscope::trtllm {

/// Returns what `trtllm --json` prints with a spec.
std::string jsonOf(const Resolution& resolution, const tokenizer::Tokenizer* tokenizer);

/// Returns CSV with one line for each generated token, and for each end id.
std::string csvOfBeams(const Resolution& resolution, const tokenizer::Tokenizer* tokenizer);

}  // namespace batchscope::trtllm
