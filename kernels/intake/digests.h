#pragma once

// Numbers that stand for what a batch holds, so that batches can be compared without being kept.
// Audit reports store them, so the arithmetic must never change. Devices agree exactly.

#include "kernels/intake/slot_facts.h"

namespace batchscope::intake {

/// Returns a digest of the values and their order.
uint64_t digestValues(Device& device, Span<const int64_t> values);

/// Returns a digest of the tokens of each sequence. `tokens` has a value for each slot of the
/// spans.
Buffer<const int64_t> digestEachSequence(Device& device, const Segments& spans,
                                         Span<const int64_t> tokens,
                                         const FoundSequences& sequences);

struct SequenceDigest {
  /// It stands for the tokens of all sequences, whatever their order and their padding.
  uint64_t digest = 0;
  int64_t attention = 0;  ///< Causal attention relates so many pairs of their tokens.
};

/// `tokens` has a value for each slot of the spans.
SequenceDigest digestSequences(Device& device, const Segments& spans, Span<const int64_t> tokens,
                               const FoundSequences& sequences);

}  // namespace batchscope::intake
