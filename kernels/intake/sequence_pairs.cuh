#pragma once

#include <cstdint>

#include "kernels/device/intrinsics.cuh"
#include "kernels/device/launch_shapes.cuh"
#include "kernels/intake/marks.h"
#include "kernels/intake/sequence_pairs.h"

namespace batchscope::intake {

/// Walks through the tokens of sequences, and steps over any padding inside them.
struct SequenceWalk {
  explicit SequenceWalk(const SequenceTexts& texts)
      : ids(texts.ids),
        facts(texts.sequences.facts),
        firstSlots(texts.sequences.firstSlots),
        lastSlots(texts.sequences.lastSlots),
        shift(texts.shift) {}

  /// Returns the next token's slot, or one past the sequence's last.
  BATCHSCOPE_KERNEL int64_t after(int64_t sequence, int64_t slot) const {
    ++slot;
    while (slot < lastSlots[sequence] && (facts[slot] & SlotFact::Real) == 0) {
      ++slot;
    }
    return slot;
  }

  BATCHSCOPE_KERNEL bool holds(int64_t sequence, int64_t slot) const {
    return slot <= lastSlots[sequence];
  }

  BATCHSCOPE_KERNEL bool isTrained(int64_t sequence, int64_t slot) const {
    return holds(sequence, slot) && slot - shift >= firstSlots[sequence] &&
           (facts[slot - shift] & SlotFact::Live) != 0;
  }

  Span<const int64_t> ids;
  Span<const uint8_t> facts;
  Span<const int64_t> firstSlots;
  Span<const int64_t> lastSlots;
  int64_t shift;
};

/// Runs over the pairs.
struct CompareSequences {
  static constexpr int weight = 256;

  SequenceWalk walk;
  Span<const int64_t> firsts;
  Span<const int64_t> seconds;
  Span<int64_t> sharedTokens;
  Span<int64_t> promptTokens;
  Span<int64_t> partingSlots;

  BATCHSCOPE_KERNEL void operator()(int64_t pair) const {
    const int64_t one = firsts[pair];
    const int64_t other = seconds[pair];
    int64_t own = walk.firstSlots[one];
    int64_t theirs = walk.firstSlots[other];
    int64_t shared = 0;
    int64_t prompt = -1;
    while (walk.holds(one, own) && walk.holds(other, theirs)) {
      if (prompt < 0 && (walk.isTrained(one, own) || walk.isTrained(other, theirs))) {
        prompt = shared;
      }
      if (walk.ids[own] != walk.ids[theirs]) {
        break;
      }
      ++shared;
      own = walk.after(one, own);
      theirs = walk.after(other, theirs);
    }
    if (prompt < 0 && (!walk.holds(one, own) || !walk.holds(other, theirs) ||
                       walk.isTrained(one, walk.after(one, own)) ||
                       walk.isTrained(other, walk.after(other, theirs)))) {
      prompt = shared;
    }
    sharedTokens[pair] = shared;
    promptTokens[pair] = prompt;
    partingSlots[pair] = lesser(theirs, walk.lastSlots[other]);
  }
};

/// Runs over the sequences.
struct FingerprintSequences {
  static constexpr int weight = 64;

  SequenceWalk walk;
  TextPart part;
  Span<int64_t> fingerprints;

  BATCHSCOPE_KERNEL void operator()(int64_t sequence) const {
    constexpr int64_t samples = 6;
    const int64_t first = walk.firstSlots[sequence];
    uint64_t hash = 0;
    if (part == TextPart::Whole) {
      const int64_t reach = walk.lastSlots[sequence] - first;
      hash = mixed(hash, reach);
      for (int64_t sample = 1; sample <= samples; ++sample) {
        hash = mixed(hash, walk.ids[first + reach * sample / (samples + 1)]);
      }
    } else {
      for (int64_t slot = first; walk.holds(sequence, slot) &&
                                 (part == TextPart::EveryToken || !walk.isTrained(sequence, slot));
           slot = walk.after(sequence, slot)) {
        hash = mixed(hash, walk.ids[slot]);
      }
    }
    fingerprints[sequence] = static_cast<int64_t>(hash >> 1U);
  }

  BATCHSCOPE_KERNEL static uint64_t mixed(uint64_t hash, int64_t value) {
    const uint64_t product = (hash + static_cast<uint64_t>(value) + 1) * 0x9e3779b97f4a7c15U;
    return product ^ (product >> 32U);
  }
};

struct FlagOccurrences {
  Span<const int64_t> ids;
  Span<const int64_t> run;
  Span<const int64_t> rowOffsets;
  Span<uint8_t> flags;

  BATCHSCOPE_KERNEL void operator()(RaggedItem slot) const {
    const int64_t reach = lesser(run.size(), rowOffsets[slot.segment + 1] - slot.index);
    int64_t same = 0;
    while (same < reach && ids[slot.index + same] == run[same]) {
      ++same;
    }
    flags[slot.index] = same == run.size() ? 1 : 0;
  }
};

}  // namespace batchscope::intake
