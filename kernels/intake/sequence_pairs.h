#pragma once

// Holds the sequences of a batch against each other. Devices agree exactly.

#include "kernels/intake/slot_facts.h"

namespace batchscope::intake {

/// The sequences of a batch, with what tells their prompts from their answers. A prompt is all that
/// comes before a sequence's first trained token.
struct SequenceTexts {
  Span<const int64_t> ids;
  const FoundSequences& sequences;
  int64_t shift = 0;  ///< The label at slot t asks for the token at t + shift.
};

/// Each buffer has an entry for each pair that was compared.
struct PairLikeness {
  Buffer<const int64_t> sharedTokens;  ///< So many tokens open both sequences alike.
  /// It is the length of the prompt that both open with, or -1 if they part within it. They may
  /// part at its last token, which a tokenizer can merge with the answer's first.
  Buffer<const int64_t> promptTokens;
  Buffer<const int64_t> partingSlots;  ///< The second sequence parts from the first here.
};

/// Holds the sequences `firsts[i]` and `seconds[i]` against each other, padding aside.
PairLikeness compareSequences(Device& device, const SequenceTexts& texts,
                              Span<const int64_t> firsts, Span<const int64_t> seconds);

enum class TextPart : uint8_t {
  Whole,       ///< A fingerprint of it samples only a few tokens, so it is quick but often shared.
  EveryToken,  ///< It is the whole too, with a fingerprint that skips nothing.
  Prompt,
};

/// Returns a number for each sequence that is the same wherever that part of them is.
Buffer<const int64_t> fingerprintSequences(Device& device, const SequenceTexts& texts,
                                           TextPart part);

/// Lists the slots at which `run` begins among the ids, and ends within the same row.
Buffer<const int64_t> listOccurrences(Device& device, const Segments& rows, Span<const int64_t> ids,
                                      Span<const int64_t> run);

}  // namespace batchscope::intake
