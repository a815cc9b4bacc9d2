#include "engine/packing/packed_view.h"

#include <algorithm>

#include "engine/core/error.h"
#include "engine/packing/packer.h"
#include "kernels/common/rows.h"

namespace batchscope::packing {
namespace {

SourceRows sourceRowsOf(Device& device, const Packer& packer, const Slots& slots) {
  SourceRows source{.offsets = packer.input().rowOffsets,
                    .ids = packer.tokens().ids.download(device),
                    .targets = packer.tokens().targets.download(device),
                    .marks = {device, packer.marked().marks},
                    .firstSlots = slots.slotOfToken.download(device)};
  for (int64_t row = 0; row < source.rowCount(); ++row) {
    source.width = std::max(source.width, source.tokensOfRow(row).size());
  }
  return source;
}

VectorNorms normsOf(const Context& context, const Tensor& vectors, const PackedView* previous) {
  if (previous != nullptr) {
    for (const VectorNorms& known : previous->storedNorms) {
      if (known.vectors.sharesElementsWith(vectors)) {
        return known;
      }
    }
  }
  const int64_t rows = vectors.size() / vectors.shape().back();
  return {vectors, rowNorms(context.device, context.load(vectors), rows).download(context.device)};
}

void addNorms(const Context& context, const Packer& packer, const Slots& slots,
              const PackedView* previous, PackedView& view) {
  const PackInput& input = packer.input();
  if (!input.embeds || input.vectorWidth() == 0) {
    return;
  }
  Device& device = context.device;
  const auto uploadNorms = [&](const std::optional<Tensor>& vectors) {
    return vectors
               ? upload(device,
                        view.storedNorms.emplace_back(normsOf(context, *vectors, previous)).norms)
               : Buffer<const float>();
  };
  const Buffer<const float> text = uploadNorms(input.embeds);
  const Buffer<const float> spliced = uploadNorms(input.replacements.vectors);
  view.norms = {device, gatherNorms(device, text, spliced, packer.vectorRows(slots), slots.marks)};
}

/// The slots of a sequence that are not the layout's padding.
IndexRange filledSlots(const PackSummary& summary, int64_t sequence) {
  const IndexRange all = summary.slotsOfSequence(sequence);
  const int64_t length = summary.lengths[sequence];
  return summary.isThd() ? IndexRange{all.begin, all.begin + length}
                         : IndexRange{all.end - length, all.end};
}

PackedView viewOfPack(const Context& context, const intake::Batch& batch, Splicing splicing,
                      const PackedView* previous) {
  Device& device = context.device;
  const Packer packer(context, batch, splicing);
  const Slots slots = packer.layOut();

  context.progress.report("Summarising", 0);
  PackedView view{.summary = packer.summary(),
                  .source = sourceRowsOf(device, packer, slots),
                  .ignoreIndex = packer.input().ignoreIndex,
                  .ids = slots.ids.download(device),
                  .labels = slots.labels.download(device),
                  .tokenOfSlot = slots.tokenOfSlot.download(device),
                  .positions = {device, slots.positions}};
  addNorms(context, packer, slots, previous, view);
  context.progress.report("Summarising", 0.8);
  view.marks = {device, slots.marks};
  return view;
}

}  // namespace

RowAndColumn SourceRows::placeOf(int64_t token) const {
  const int64_t row = std::ranges::upper_bound(offsets, token) - offsets.begin() - 1;
  return {row, token - offsets[row]};
}

IndexRange PackedView::slotsOfTokens(IndexRange tokens) const {
  if (tokens.empty()) {
    return {};
  }
  const int64_t lastRow = source.placeOf(tokens.end - 1).row;
  const bool closesRow = tokens.end == source.tokensOfRow(lastRow).end;
  return {source.firstSlots[tokens.begin],
          closesRow ? filledSlots(summary, lastRow).end : source.firstSlots[tokens.end]};
}

IndexRange PackedView::tokensOfSlots(IndexRange slots) const {
  if (slots.empty()) {
    return {};
  }
  // An end of the range that lies in padding moves inwards, to the nearest slot of a token.
  const int64_t firstSequence = summary.sequenceAt(slots.begin);
  const int64_t lastSequence = summary.sequenceAt(slots.end - 1);
  const IndexRange first = filledSlots(summary, firstSequence);
  const IndexRange last = filledSlots(summary, lastSequence);
  const int64_t begin = slots.begin < first.end ? std::max(slots.begin, first.begin)
                                                : summary.offsets[firstSequence + 1];
  const int64_t end =
      slots.end > last.begin ? std::min(slots.end, last.end) : summary.offsets[lastSequence];
  if (begin >= end) {
    return {};
  }
  return {tokenOfSlot[begin], int64_t{tokenOfSlot[end - 1]} + 1};
}

std::optional<int64_t> PackedView::predictedSlot(int64_t slot) const {
  // THD labels are shifted already. A BSHD trainer pairs a column with the label of the next.
  const int64_t labelSlot = summary.isThd() ? slot : slot + 1;
  if (labelSlot < slotCount() && (marks[labelSlot] & SlotMark::Trained) != 0) {
    return slot + 1;
  }
  return std::nullopt;
}

PackedView packForView(const Context& context, const intake::Batch& batch,
                       const PackedView* previous) {
  try {
    return viewOfPack(context, batch, Splicing::Done, previous);
  } catch (const Error& refusal) {
    PackedView draft = viewOfPack(context, batch, Splicing::Skipped, nullptr);
    draft.refusal = refusal.what();
    return draft;
  }
}

HostArray<int64_t> searchText(const Context& context, const PackedView& view,
                              const TokenTexts& texts, std::string_view wanted) {
  Device& device = context.device;
  return findText(device, upload(device, view.ids), texts, wanted).download(device);
}

HostArray<int64_t> searchIds(const Context& context, const PackedView& view,
                             const std::vector<int64_t>& pattern) {
  Device& device = context.device;
  return findIds(device, upload(device, view.ids), upload(device, view.tokenOfSlot),
                 upload(device, pattern))
      .download(device);
}

}  // namespace batchscope::packing
