#include "engine/packing/view_turns.h"

#include <vector>

namespace batchscope::packing {
namespace {

/// Returns whether only padding and a BOS or two stand before a sequence's first turn.
bool opensSequence(const chat::Turn& turn, const HostArray<uint8_t>& facts, IndexRange span) {
  constexpr int64_t longestStart = 3;
  for (int64_t slot = turn.begin; slot >= std::max(span.begin, turn.begin - longestStart); --slot) {
    if ((facts[slot] & intake::SlotFact::OpensSequence) != 0) {
      return true;
    }
  }
  return false;
}

}  // namespace

ShownTurns showTurns(Device& device, const chat::FoundTurns& found, const Spans& spans,
                     const HostArray<uint8_t>& facts) {
  const HostArray<chat::Turn> turns = found.turns.download(device);
  std::vector<int64_t> offsets;
  std::vector<int64_t> turnOfParagraph;
  int64_t next = 0;
  for (int64_t index = 0; index < spans.count(); ++index) {
    const IndexRange span = spans.slotsOf(index);
    offsets.push_back(span.begin);
    turnOfParagraph.push_back(ShownTurns::noTurn);
    for (const int64_t first = next; next < turns.size() && turns[next].begin < span.end; ++next) {
      if (turns[next].begin > offsets.back() &&
          (next > first || !opensSequence(turns[next], facts, span))) {
        offsets.push_back(turns[next].begin);
        turnOfParagraph.push_back(next);
      }
      turnOfParagraph.back() = next;
    }
  }
  offsets.push_back(facts.size());
  return {tagSlots(device, found).download(device), turns, HostArray<int64_t>::copyOf(offsets),
          HostArray<int64_t>::copyOf(turnOfParagraph)};
}

}  // namespace batchscope::packing
