#pragma once

#include "kernels/chat/signs.cuh"
#include "kernels/intake/sequence_pairs.cuh"
#include "kernels/packing/rules/truncation.h"

namespace batchscope::packing {

/// Runs over the sequences.
struct MeasureCut {
  static constexpr int weight = 256;

  intake::SequenceWalk walk;
  Span<const int64_t> lengths;
  Span<const chat::Turn> turns;
  Span<const int64_t> stopIds;
  int64_t length;
  Span<uint8_t> losses;
  Span<int64_t> firstLosses;
  Span<int64_t> sums;

  struct Lost {
    int64_t trained = 0;
    int64_t answers = 0;
    int64_t stops = 0;
  };

  BATCHSCOPE_KERNEL void operator()(int64_t sequence) const {
    losses[sequence] = 0;
    firstLosses[sequence] = -1;
    if (lengths[sequence] <= length) {
      return;
    }
    int64_t cut = walk.firstSlots[sequence];
    int64_t keptTrained = 0;
    for (int64_t kept = 0; kept < length; ++kept, cut = walk.after(sequence, cut)) {
      keptTrained += walk.isTrained(sequence, cut) ? 1 : 0;
    }

    // The first token of a sequence is never trained, and is no prompt.
    Lost lost = lostOfText(sequence, cut, keptTrained < length - 1);
    countTurns(sequence, cut, lost);
    losses[sequence] =
        CutLoss::Tokens | bitsIf(keptTrained == 0 && lost.trained > 0, CutLoss::Training);
    firstLosses[sequence] = cut;
    atomically<Atomic::Add>(sums[CutSum::Tokens], lengths[sequence] - length);
    atomically<Atomic::Add>(sums[CutSum::TrainedTokens], lost.trained);
    atomically<Atomic::Add>(sums[CutSum::Answers], lost.answers);
    atomically<Atomic::Add>(sums[CutSum::Stops], lost.stops);
  }

  BATCHSCOPE_KERNEL Lost lostOfText(int64_t sequence, int64_t cut, bool hasPrompt) const {
    Lost lost;
    bool isInAnswer = false;
    for (int64_t slot = cut; walk.holds(sequence, slot); slot = walk.after(sequence, slot)) {
      const bool isTrained = walk.isTrained(sequence, slot);
      hasPrompt = hasPrompt || !isTrained;
      lost.trained += isTrained ? 1 : 0;
      lost.answers += isTrained && hasPrompt && !isInAnswer ? 1 : 0;
      lost.stops += isTrained && isAmong(stopIds, walk.ids[slot]) ? 1 : 0;
      isInAnswer = isTrained;
    }
    return lost;
  }

  BATCHSCOPE_KERNEL void countTurns(int64_t sequence, int64_t cut, Lost& lost) const {
    const int64_t begin = chat::turnsBefore(turns, walk.firstSlots[sequence]);
    const int64_t end = chat::turnsBefore(turns, walk.lastSlots[sequence] + 1);
    if (begin < end) {
      lost = {lost.trained};
    }
    for (int64_t index = begin; index < end; ++index) {
      const chat::Turn& turn = turns[index];
      if (turn.role == chat::Role::Assistant && turn.trained > 0) {
        lost.answers += turn.lastText >= cut ? 1 : 0;
        lost.stops += turn.stop >= cut ? 1 : 0;
      }
    }
  }
};

}  // namespace batchscope::packing
