#include "kernels/intake/slot_facts.h"

#include "kernels/common/marks.h"
#include "kernels/common/rows.h"
#include "kernels/device/algorithms.h"
#include "kernels/intake/slot_facts.cuh"
#include "kernels/intake/starts.cuh"

namespace batchscope::intake {
namespace {

/// Marks the facts that the offsets and tensors give. Padding that shows only by its place in the
/// row is trimmed later.
Buffer<uint8_t> markSlotFacts(Device& device, const SlotTensors& tensors,
                              const SpanLayout& layout) {
  Buffer<uint8_t> facts(device, layout.rows.items);
  const uint8_t presumed = bitsIf(!tensors.labels.empty(), SlotFact::Marked) |
                           bitsIf(!tensors.atZero.empty(), SlotFact::AtZero);
  launchRagged(device, layout.spans, StartSlotFacts{layout.realLengths, presumed, facts});
  unmarkWhere(device, tensors.labels, tensors.ignoreIndex, SlotFact::Marked, facts);
  unmarkWhere(device, tensors.lossMask, 0, SlotFact::Marked, facts);
  unmarkWhere(device, tensors.mask, 0, SlotFact::Real, facts);
  unmarkWhere(device, tensors.paddingMask, 1, SlotFact::Real, facts);
  unmarkWhere(device, tensors.atZero, 0, SlotFact::AtZero, facts);
  return facts;
}

void trimZeroFiller(Device& device, Span<const int64_t> ids, const Segments& rows,
                    Span<uint8_t> facts) {
  const MarkedInEach real = surveyMarked(device, rows, facts, SlotFact::Real);
  const Buffer<uint8_t> edges(device, rows.items);
  launchRagged(device, rows, MarkZeroFiller{ids, facts, real.first, real.last, edges});
  const MarkedInEach kept = surveyMarked(device, rows, edges, 1);
  launchRagged(device, rows, TrimToText{kept.first, kept.last, facts});
}

}  // namespace

SequenceSearch::SequenceSearch(Device& device, const SlotTensors& tensors, const SpanLayout& layout)
    : facts_(markSlotFacts(device, tensors, layout)), rowOffsets_(layout.rows.offsets) {
  const Segments& rows = layout.filledRows;
  if (!tensors.ids.empty() && layout.guess == PaddingGuess::Any) {
    launch(device, rows.count(),
           TrimRow{tensors.ids, rows.offsets, layout.padId, layout.padIsDistinct ? 0 : 1, facts_});
  } else if (!tensors.ids.empty() && layout.guess == PaddingGuess::ZeroFiller) {
    trimZeroFiller(device, tensors.ids, rows, facts_);
  }
  real_ = surveyMarked(device, layout.spans, facts_, SlotFact::Real);
  spans_ = {device, flagWithin(device, real_.counts, 1, INT64_MAX), 1};
  tokens_ = beginReduce(device, real_.counts, Reduction::Sum);
  longest_ = beginReduce(device, real_.counts, Reduction::Max);
}

FoundSequences SequenceSearch::finish(Device& device) const {
  FoundSequences found{.facts = facts_,
                       .spans = spans_.indices(device),
                       .tokens = tokens_[0],
                       .longest = greater<int64_t>(longest_[0], 0)};
  found.firstSlots = gather(device, real_.first, found.spans);
  found.lastSlots = gather(device, real_.last, found.spans);
  found.lengths = gather(device, real_.counts, found.spans);
  launch(device, found.count(),
         MarkSequenceEnds{found.firstSlots, found.lastSlots, rowOffsets_, found.facts});
  return found;
}

Buffer<const uint8_t> voteOnShift(Device& device, const SlotTensors& tensors,
                                  const SpanLayout& layout, Span<const uint8_t> facts) {
  const Buffer<uint8_t> votes(device, facts.size());
  launchRagged(device, layout.rows, VoteOnShift{tensors.ids, tensors.labels, facts, votes});
  if (!layout.seams.empty()) {
    launchRagged(device, layout.rows, DropVotesAtSeams{layout.seams, votes});
  }
  return votes;
}

void markLive(Device& device, const Segments& storedRows, bool shifted, Span<uint8_t> facts) {
  launchRagged(device, storedRows, MarkLive{shifted, facts});
}

Buffer<const int64_t> deriveLabels(Device& device, Span<const int64_t> ids,
                                   Span<const int64_t> mask, int64_t ignoreIndex) {
  const Buffer<int64_t> labels(device, ids.size());
  launch(device, ids.size(), HideMasked{ids, mask, ignoreIndex, labels});
  return labels;
}

}  // namespace batchscope::intake
