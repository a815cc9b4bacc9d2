#pragma once

#include <cstdint>

namespace batchscope::trtllm {

/// What a token of a prompts file or a results file is. It has exactly one of the first four.
struct TokenMark {
  enum : uint8_t {
    Prompt = 1,
    Generated = 2,
    End = 4,       ///< the end id that stops a beam
    Tail = 8,      ///< anything after a prompt's first pad id, or after a beam
    Differs = 16,  ///< in a result's copy of its prompt: another id than the prompt's
    Stray = 32,    ///< in a tail: an id that is no filler
    Offender = Differs | Stray,
  };
};

}  // namespace batchscope::trtllm
