#include "kernels/intake/slot_facts.h"

#include "kernels/common/marks.h"
#include "kernels/common/rows.h"
#include "kernels/intake/slot_facts.cuh"
#include "kernels/intake/starts.cuh"

namespace batchscope::intake {
namespace {

/// Padding that only its place in the row gives away is left to the trimming.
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

bool mayEndInFiller(Device& device, Span<const int64_t> ids, const Segments& rows,
                    Span<const uint8_t> facts) {
  const Buffer<uint8_t> flags(device, rows.count());
  launch(device, rows.count(), FlagOpenEnds{ids, facts, rows.offsets, flags});
  return countMarked(device, flags, 1) > 0;
}

/// Takes SlotFact::Real from runs of the pad id and from filler.
void trimRows(Device& device, Span<const int64_t> ids, const SpanLayout& layout,
              Span<uint8_t> facts) {
  const Segments& rows = layout.filledRows;
  if (!layout.padId && !mayEndInFiller(device, ids, rows, facts)) {
    return;
  }
  const Buffer<uint8_t> edges(device, rows.items);
  launchRagged(device, rows,
               MarkRowEdges{ids, facts, rows.offsets, layout.padId.value_or(0), edges});

  const MarkedInEach kept = surveyMarked(device, rows, edges, EdgeMark::NoFiller);
  launchRagged(device, rows, MarkFillerStarts{facts, kept.last, edges});
  const MarkedInEach filler = surveyMarked(device, rows, edges, EdgeMark::OpensFiller);
  launchRagged(device, rows, TrimFiller{filler.first, facts});

  if (layout.padId) {
    const MarkedInEach text = surveyMarked(device, rows, edges, EdgeMark::NoPad);
    launchRagged(device, rows,
                 TrimToText{text.first, text.last, layout.padIsDistinct ? 0 : 1, facts});
  }
}

void trimZeroFiller(Device& device, Span<const int64_t> ids, const Segments& rows,
                    Span<uint8_t> facts) {
  const MarkedInEach real = surveyMarked(device, rows, facts, SlotFact::Real);
  const Buffer<uint8_t> edges(device, rows.items);
  launchRagged(device, rows, MarkZeroFiller{ids, facts, real.first, real.last, edges});
  const MarkedInEach kept = surveyMarked(device, rows, edges, EdgeMark::NoFiller);
  launchRagged(device, rows, TrimToText{kept.first, kept.last, 0, facts});
}

}  // namespace

FoundSequences findSequences(Device& device, const SlotTensors& tensors, const SpanLayout& layout) {
  FoundSequences found{.facts = markSlotFacts(device, tensors, layout)};
  if (!tensors.ids.empty() && layout.guess == PaddingGuess::Any) {
    trimRows(device, tensors.ids, layout, found.facts);
  } else if (!tensors.ids.empty() && layout.guess == PaddingGuess::ZeroFiller) {
    trimZeroFiller(device, tensors.ids, layout.filledRows, found.facts);
  }

  const MarkedInEach real = surveyMarked(device, layout.spans, found.facts, SlotFact::Real);
  found.spans = listMarked(device, flagWithin(device, real.counts, 1, INT64_MAX), 1);
  found.firstSlots = gather(device, real.first, found.spans);
  found.lastSlots = gather(device, real.last, found.spans);
  found.lengths = gather(device, real.counts, found.spans);
  launch(device, found.count(),
         MarkSequenceEnds{found.firstSlots, found.lastSlots, layout.rows.offsets, found.facts});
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
