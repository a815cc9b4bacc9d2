#include "engine/packing/packed_view.h"

#include <algorithm>
#include <numeric>

#include "engine/core/error.h"
#include "engine/packing/packer.h"
#include "kernels/common/rows.h"
#include "kernels/packing/view_marks.h"

namespace batchscope::packing {
namespace {

SourceRows sourceRowsOf(Device& device, const Packer& packer) {
  SourceRows source{.offsets = packer.input().rowOffsets,
                    .ids = packer.tokens().ids.download(device),
                    .marks = {device, markSourceTokens(device, packer.marked().marks)}};
  for (int64_t row = 0; row < source.rowCount(); ++row) {
    source.width = std::max(source.width, source.tokensOfRow(row).size());
  }
  return source;
}

Spans spansOfPack(const PackSummary& summary) {
  Spans spans{summary.offsets, summary.lengths, HostArray<int64_t>(summary.sequenceCount())};
  std::iota(spans.sequences.data(), spans.sequences.data() + spans.count(), 0);
  return spans;
}

VectorNorms normsOf(const Context& context, const Tensor& vectors, const BatchView* previous) {
  if (previous != nullptr && previous->packed) {
    for (const VectorNorms& known : previous->packed->storedNorms) {
      if (known.vectors.sharesElementsWith(vectors)) {
        return known;
      }
    }
  }
  const int64_t rows = vectors.size() / vectors.shape().back();
  return {vectors, rowNorms(context.device, context.load(vectors), rows).download(context.device)};
}

Pyramid<FloatExtent> slotNorms(const Context& context, const Packer& packer, const Slots& slots,
                               const BatchView* previous, std::vector<VectorNorms>& stored) {
  const PackInput& input = packer.input();
  if (!input.embeds || input.vectorWidth() == 0) {
    return {};
  }
  Device& device = context.device;
  const auto uploadNorms = [&](const std::optional<Tensor>& vectors) {
    return vectors ? upload(device, stored.emplace_back(normsOf(context, *vectors, previous)).norms)
                   : Buffer<const float>();
  };
  const Buffer<const float> text = uploadNorms(input.embeds);
  const Buffer<const float> spliced = uploadNorms(input.replacements.vectors);
  return {device, gatherNorms(device, text, spliced, packer.vectorRows(slots), slots.marks)};
}

BatchView viewOfPack(const Context& context, const intake::Batch& batch, std::string refusal,
                     const BatchView* previous) {
  Device& device = context.device;
  const Packer packer(context, batch, refusal.empty() ? Splicing::Done : Splicing::Skipped);
  const PackSummary& summary = packer.summary();
  const Slots slots = packer.layOut();
  context.progress.report("Summarising", 0);

  AsPacked packed{.summary = summary,
                  .refusal = std::move(refusal),
                  .tokenOfSlot = slots.tokenOfSlot.download(device),
                  .firstSlots = slots.slotOfToken.download(device),
                  .targets = packer.tokens().targets.download(device)};
  BatchView view{.source = sourceRowsOf(device, packer),
                 .spans = spansOfPack(summary),
                 .split = {summary.geometry.cp, summary.geometry.cpRank, summary.offsets},
                 .rowWidth = summary.isThd() ? summary.thdSlots : summary.maxPaddedLength,
                 .shift = summary.isThd() ? 1 : 0,
                 .lossShift = summary.isThd() ? 1 : 0,
                 .ignoreIndex = packer.input().ignoreIndex,
                 .findings = summary.findings,
                 .ids = slots.ids.download(device),
                 .labels = slots.labels.download(device),
                 .positions = {device, slots.positions},
                 .norms = slotNorms(context, packer, slots, previous, packed.storedNorms)};
  context.progress.report("Summarising", 0.8);
  view.marks = {device, slots.marks};
  view.figures = figuresOf(device, slots.marks, view.spans, view.split);
  view.packed = std::make_shared<const AsPacked>(std::move(packed));
  return view;
}

}  // namespace

BatchView packForView(const Context& context, const intake::Batch& batch,
                      const BatchView* previous) {
  try {
    return viewOfPack(context, batch, {}, previous);
  } catch (const Error& refusal) {
    return viewOfPack(context, batch, refusal.what(), nullptr);
  }
}

}  // namespace batchscope::packing
