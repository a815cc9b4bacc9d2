#include "widgets/packing/packing_details.h"

#include <fmt/core.h>

#include "engine/core/text.h"
#include "widgets/common/token_text.h"
#include "widgets/packing/packed_details.h"

namespace batchscope::widgets {
namespace {

using packing::BatchView;
using packing::SlotMark;
using packing::Spans;
using tokenizer::Tokenizer;

/// Says what the loss does with the label in a slot.
std::string labelUse(const BatchView& view, int64_t slot) {
  if (view.labels[slot] == view.ignoreIndex) {
    return "ignored";
  }
  if (!view.dumped->values.has(slot, intake::SlotFact::Marked)) {
    return "turned off by the loss mask";
  }
  if (!view.has(slot, SlotMark::Trained)) {
    return "unused, since nothing comes before it";
  }
  const int64_t column = slot % view.rowWidth + view.lossShift;
  return fmt::format("trained, as what follows index {}", grouped(column - 1));
}

Details dumpedSlotDetails(const BatchView& view, const Tokenizer* tokenizer, int64_t slot) {
  Details details{fmt::format("Row {}, index {}",
                              grouped(view.dumped->values.firstRow + slot / view.rowWidth),
                              grouped(slot % view.rowWidth))};
  addFindings(details, view, tokenizer, slot);
  const bool padding = view.has(slot, SlotMark::Padding);
  if (!view.ids.empty()) {
    const char* kind = view.has(slot, SlotMark::Spliced) ? " (placeholder)" : "";
    details.add("Token",
                tokenWithText(view.ids[slot], tokenizer) + (padding ? " (padding)" : kind));
  }
  if (!view.labels.empty()) {
    details.add("Label", fmt::format("{} ({})", tokenWithText(view.labels[slot], tokenizer),
                                     labelUse(view, slot)));
  }
  if (const chat::Tag tag = view.turns.empty() ? chat::Tag() : view.turns.tags[slot];
      tag.role != chat::Role::None) {
    details.add("Turn", fmt::format("{}, {}", nameOf(tag.role), nameOf(tag.part)));
  }
  addValues(details, view, slot);
  if (!view.positions.empty()) {
    details.add("Position", grouped(view.positions[slot]));
  }
  const int64_t span = view.spans.at(slot);
  if (padding) {
    details.add("Sequence", "none: it is padding");
  } else {
    const int64_t start = view.spans.offsets[span];
    const int64_t before = slot - start - view.marks.over(start, slot).of(SlotMark::Padding);
    details.add("Sequence", fmt::format("{}, token {} of {}", grouped(view.spans.sequences[span]),
                                        grouped(before), grouped(view.spans.lengths[span])));
  }
  if (view.rowWidth < view.slotCount()) {
    details.add("Slot", grouped(slot));
  }
  addRank(details, view, slot);
  return details;
}

Details dumpedBatchDetails(const BatchView& view) {
  const packing::CheckSummary& summary = view.dumped->summary;
  Details details{fmt::format("{} in {} of {}", counted(summary.sequences, "sequence"),
                              counted(summary.rows, "row"), grouped(summary.width))};
  addTotals(details, view, {0, view.slotCount()});
  details.add("Labels", summary.labelsText());
  if (summary.chats) {
    details.add("Chat", summary.chats->formatText());
    if (summary.chats->knowsTrained) {
      details.add("Policy", summary.chats->policyText());
      details.add("Shares", summary.chats->sharesText());
    }
  }
  if (summary.shard.count > 1) {
    details.add("Shard", summary.shard.rank ? fmt::format("rank {} of {}", *summary.shard.rank,
                                                          summary.shard.count)
                                            : fmt::format("one of {} ranks", summary.shard.count));
  }
  for (const std::string& note : summary.notes) {
    details.add("Intake", note);
  }
  return details;
}

Details slotRangeDetails(const BatchView& view, IndexRange slots) {
  Details details{counted(slots.size(), "slot")};
  details.add("Slots", rangeText(slots));
  const HostArray<int64_t>& filled = view.figures.spanOfSequence;
  const IndexRange sequences{
      std::ranges::lower_bound(filled, view.spans.at(slots.begin)) - filled.begin(),
      std::ranges::upper_bound(filled, view.spans.at(slots.end - 1)) - filled.begin()};
  details.add(sequences.size() == 1 ? "Sequence" : "Sequences",
              sequences.empty() ? "none" : rangeText(sequences));
  if (const chat::Turn* turn = view.turns.empty() ? nullptr : view.turns.turnAround(slots.begin);
      turn != nullptr && slots.begin >= turn->begin && slots.end <= turn->end) {
    details.add("Turn", std::string(nameOf(turn->role)));
  }
  addTotals(details, view, slots);
  return details;
}

}  // namespace

Details detailsOf(const BatchView& view, const Tokenizer* tokenizer, Selection selection) {
  const IndexRange range = selection.range;
  if (range.empty()) {
    return view.packed ? packedBatchDetails(view) : dumpedBatchDetails(view);
  }
  if (view.packed && selection.space == Space::Tokens) {
    return range.size() == 1 ? sourceTokenDetails(view, tokenizer, range.begin)
                             : sourceRangeDetails(view, range);
  }
  if (range.size() > 1) {
    return slotRangeDetails(view, range);
  }
  return view.packed ? packedSlotDetails(view, tokenizer, range.begin)
                     : dumpedSlotDetails(view, tokenizer, range.begin);
}

}  // namespace batchscope::widgets
