#pragma once

// Measures what cutting each sequence to a length would lose. Devices agree exactly.

#include <vector>

#include "kernels/chat/turns.h"
#include "kernels/packing/rules/collated_slots.h"

namespace batchscope::packing {

/// What a cut does to one sequence.
struct CutLoss {
  enum : uint8_t {
    Tokens = 1,
    Training = 2,  ///< The sequence has trained tokens, and the cut would leave it none.
  };
};

/// These index the sums over all sequences.
struct CutSum {
  enum : uint8_t { Tokens, TrainedTokens, Answers, Stops, Count };
};

struct LengthLimit {
  int64_t length = 0;
  int64_t shift = 0;
  std::vector<int64_t> stopIds;
};

struct MeasuredCut {
  Buffer<const uint8_t> losses;       ///< Each sequence has a CutLoss.
  Buffer<const int64_t> firstLosses;  ///< Each sequence has the first slot that it would lose.
  Buffer<const int64_t> sums;
};

/// The answers and stops of a sequence are those of its turns. If it has none, an answer is a run
/// of trained tokens that follows untrained ones, and a stop is a trained one of the stop ids.
MeasuredCut measureCut(Device& device, const CollatedSlots& batch, const LengthLimit& limit,
                       Span<const chat::Turn> turns);

}  // namespace batchscope::packing
