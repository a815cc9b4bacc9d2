#pragma once

#include <cstdint>

namespace batchscope::trtllm {

/// What a token of a prompts file or a results file is. It has exactly one of the first four.
struct TokenMark {
  enum : uint8_t {
    Prompt = 1,
    Generated = 2,
    End = 4,       ///< It is the end id that stops a beam.
    Tail = 8,      ///< It lies in a prompt's padding, from the first pad id on, or after a beam.
    Differs = 16,  ///< It lies in a result's copy of its prompt, and differs from the prompt's id.
    Stray = 32,    ///< It lies in a tail, and is not an id that may fill one.
    Offender = Differs | Stray,
  };
};

}  // namespace batchscope::trtllm
