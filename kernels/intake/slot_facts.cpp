#include "kernels/intake/slot_facts.h"

#include "kernels/common/marks.h"
#include "kernels/common/rows.h"
#include "kernels/intake/slot_facts.cuh"
#include "kernels/intake/starts.cuh"

namespace batchscope::intake {
namespace {

struct MarkedEnds {
  Buffer<int64_t> first;  ///< INT64_MAX in a segment that has none
  Buffer<int64_t> last;   ///< -1 there
};

MarkedEnds findMarkedEnds(Device& device, const Segments& segments, Span<const uint8_t> marks,
                          uint8_t bits) {
  MarkedEnds ends{filled(device, segments.count(), INT64_MAX),
                  filled(device, segments.count(), -1)};
  launchRagged(device, segments,
               FindMarkedEnds{marks, bits, segments.offsets, ends.first, ends.last});
  return ends;
}

/// Takes SlotFact::Real from runs of the pad id and from filler.
void trimRows(Device& device, Span<const int64_t> ids, const SpanLayout& layout,
              Span<uint8_t> facts) {
  const Segments& rows = layout.filledRows;
  const Buffer<uint8_t> edges(device, rows.items);
  launchRagged(
      device, rows,
      MarkRowEdges{ids, facts, rows.items / rows.count(), layout.padId.value_or(0), edges});

  const MarkedEnds kept = findMarkedEnds(device, rows, edges, EdgeMark::NoFiller);
  const Buffer<int64_t> firstFiller = filled(device, rows.count(), INT64_MAX);
  launchRagged(device, rows, FindFiller{facts, kept.last, firstFiller});

  const MarkedEnds text =
      layout.padId ? findMarkedEnds(device, rows, edges, EdgeMark::NoPad) : MarkedEnds();
  launchRagged(device, rows,
               TrimRows{firstFiller, text.first, text.last, layout.padIsDistinct ? 0 : 1, facts});
}

void trimZeroFiller(Device& device, Span<const int64_t> ids, const Segments& rows,
                    Span<uint8_t> facts) {
  const MarkedEnds real = findMarkedEnds(device, rows, facts, SlotFact::Real);
  const Buffer<uint8_t> edges(device, rows.items);
  launchRagged(device, rows, MarkZeroFiller{ids, facts, real.first, real.last, edges});
  const MarkedEnds kept = findMarkedEnds(device, rows, edges, EdgeMark::NoFiller);
  launchRagged(device, rows,
               TrimRows{filled(device, rows.count(), INT64_MAX), kept.first, kept.last, 0, facts});
}

}  // namespace

FoundSequences findSequences(Device& device, const SlotTensors& tensors, const SpanLayout& layout) {
  FoundSequences found{.facts = Buffer<uint8_t>(device, layout.rows.items)};
  launchRagged(device, layout.spans,
               MarkSlotFacts{.labels = tensors.labels,
                             .lossMask = tensors.lossMask,
                             .mask = tensors.mask,
                             .paddingMask = tensors.paddingMask,
                             .atZero = tensors.atZero,
                             .realLengths = layout.realLengths,
                             .ignoreIndex = tensors.ignoreIndex,
                             .facts = found.facts});
  if (!tensors.ids.empty() && layout.guess == PaddingGuess::Any) {
    trimRows(device, tensors.ids, layout, found.facts);
  } else if (!tensors.ids.empty() && layout.guess == PaddingGuess::ZeroFiller) {
    trimZeroFiller(device, tensors.ids, layout.filledRows, found.facts);
  }

  const Buffer<const int64_t> lengths =
      countMarkedInEach(device, layout.spans, found.facts, SlotFact::Real);
  const MarkedEnds ends = findMarkedEnds(device, layout.spans, found.facts, SlotFact::Real);
  found.spans = listMarked(device, flagWithin(device, lengths, 1, INT64_MAX), 1);
  found.firstSlots = gather(device, ends.first, found.spans);
  found.lastSlots = gather(device, ends.last, found.spans);
  found.lengths = gather(device, lengths, found.spans);
  launch(device, found.count(),
         MarkSequenceEnds{found.firstSlots, found.lastSlots, layout.width(), found.facts});
  return found;
}

Buffer<const uint8_t> voteOnShift(Device& device, const SlotTensors& tensors,
                                  const SpanLayout& layout, Span<const uint8_t> facts) {
  const Buffer<uint8_t> votes(device, facts.size());
  launchRagged(device, layout.rows,
               VoteOnShift{tensors.ids, tensors.labels, facts, layout.width(), votes});
  return votes;
}

void markLive(Device& device, const Segments& storedRows, bool shifted, Span<uint8_t> facts) {
  launchRagged(device, storedRows, MarkLive{shifted ? 0 : 1, facts});
}

Buffer<const int64_t> deriveLabels(Device& device, Span<const int64_t> ids,
                                   Span<const int64_t> mask, int64_t ignoreIndex) {
  const Buffer<int64_t> labels(device, ids.size());
  launch(device, ids.size(), HideMasked{ids, mask, ignoreIndex, labels});
  return labels;
}

}  // namespace batchscope::intake
