#pragma once

// The turns of a batch, as views and transcripts show them.

#include "engine/packing/spans.h"
#include "kernels/chat/turns.h"

namespace batchscope::packing {

/// A *paragraph* is a turn with what follows it up to the next one, or a stretch that has no turn.
/// The paragraphs cover the slots, and none crosses a span.
struct ShownTurns {
  static constexpr int64_t noTurn = -1;

  HostArray<chat::Tag> tags;  ///< Each slot has one.
  HostArray<chat::Turn> turns;
  HostArray<int64_t> offsets;  ///< These are the offsets of the paragraphs.
  HostArray<int64_t> turnOfParagraph;

  bool empty() const { return turns.empty(); }

  IndexRange paragraphAround(int64_t slot) const {
    const int64_t paragraph = stretchAt(offsets, slot);
    return {offsets[paragraph], offsets[paragraph + 1]};
  }

  /// Returns the turn of a slot's paragraph, or null if that has none.
  const chat::Turn* turnAround(int64_t slot) const {
    const int64_t turn = turnOfParagraph[stretchAt(offsets, slot)];
    return turn == noTurn ? nullptr : &turns[turn];
  }
};

/// `facts` has an intake::SlotFact for each slot.
ShownTurns showTurns(Device& device, const chat::FoundTurns& found, const Spans& spans,
                     const HostArray<uint8_t>& facts);

}  // namespace batchscope::packing
