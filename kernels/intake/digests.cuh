#pragma once

#include <cstdint>

#include "kernels/device/launch_runs.h"
#include "kernels/intake/marks.h"

namespace batchscope::intake {

/// A digest is a sum of these terms, which wraps round and so is the same in any order. Only the
/// last product has 64 bits, since vector units are slow at those.
BATCHSCOPE_KERNEL uint64_t digestTerm(int64_t value, int64_t place) {
  const auto word = static_cast<uint32_t>(value);
  const auto where = static_cast<uint32_t>(place);
  uint32_t one = word * 0x9e3779b1U + where * 0x85ebca77U + 0x165667b1U;
  one = (one ^ (one >> 15U)) * 0x2c1b3c6dU;
  const uint32_t other = word * 0xc2b2ae3dU + where * 0x27d4eb2fU + 0x68e31da4U;
  return uint64_t{(one ^ (one >> 13U)) | 1U} * (other ^ (other >> 16U));
}

/// Spreads each bit over all the others.
BATCHSCOPE_KERNEL uint64_t scrambled(uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

struct DigestValues {
  Span<const int64_t> values;
  Span<int64_t> total;

  BATCHSCOPE_KERNEL void operator()(RaggedRun run) const {
    uint64_t sum = 0;
    run.forEach([&](int64_t place) { sum += digestTerm(values[place], place); });
    atomically<Atomic::Add>(total[0], static_cast<int64_t>(sum));
  }
};

/// Runs over the spans, and adds the tokens of each to the sum of its sequence.
struct DigestTokens {
  Span<const int64_t> tokens;
  Span<const uint8_t> facts;
  Span<const int64_t> firstSlots;
  Span<int64_t> sums;

  BATCHSCOPE_KERNEL void operator()(RaggedRun run) const {
    // A span of padding alone finds another span's sequence, and adds nothing to it.
    const int64_t sequence = lastAtMost(firstSlots, run.start + run.size - 1);
    const int64_t first = firstSlots[sequence];
    uint64_t sum = 0;
    run.forEach([&](int64_t place) {
      const int64_t slot = run.start + place;
      const uint64_t isReal = (facts[slot] & SlotFact::Real) != 0 ? 1 : 0;
      sum += digestTerm(tokens[slot], slot - first) & (0 - isReal);
    });
    atomically<Atomic::Add>(sums[sequence], static_cast<int64_t>(sum));
  }
};

/// Runs over the sequences. The totals are their digest and their attention.
struct AddUpSequences {
  Span<const int64_t> sums;
  Span<const int64_t> lengths;
  Span<int64_t> totals;

  BATCHSCOPE_KERNEL void operator()(int64_t sequence) const {
    atomically<Atomic::Add>(totals[0],
                            static_cast<int64_t>(scrambled(static_cast<uint64_t>(sums[sequence]))));
    atomically<Atomic::Add>(totals[1], lengths[sequence] * (lengths[sequence] + 1) / 2);
  }
};

}  // namespace batchscope::intake
