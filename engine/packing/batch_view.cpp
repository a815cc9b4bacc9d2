#include "engine/packing/batch_view.h"

#include <algorithm>

#include "engine/packing/longest_where.h"
#include "kernels/packing/slots.h"

namespace batchscope::packing {
namespace {

/// Returns the slots of a packed sequence that are not the layout's padding.
IndexRange filledSlots(const PackSummary& summary, int64_t sequence) {
  const IndexRange all = summary.slotsOfSequence(sequence);
  const int64_t length = summary.lengths[sequence];
  return summary.isThd() ? IndexRange{all.begin, all.begin + length}
                         : IndexRange{all.end - length, all.end};
}

}  // namespace

RowAndColumn SourceRows::placeOf(int64_t token) const {
  const int64_t row = stretchAt(offsets, token);
  return {row, token - offsets[row]};
}

IndexRange BatchView::rowAround(int64_t slot) const {
  const int64_t begin = slot - slot % rowWidth;
  return {begin, begin + rowWidth};
}

IndexRange BatchView::slotsOfTokens(IndexRange tokens) const {
  if (!packed || tokens.empty()) {
    return tokens;
  }
  const int64_t lastRow = source.placeOf(tokens.end - 1).row;
  const bool closesRow = tokens.end == source.tokensOfRow(lastRow).end;
  return {firstSlotOf(tokens.begin),
          closesRow ? filledSlots(packed->summary, lastRow).end : firstSlotOf(tokens.end)};
}

IndexRange BatchView::tokensOfSlots(IndexRange slots) const {
  if (!packed || slots.empty()) {
    return slots;
  }
  // An end of the range that lies in padding moves inwards, to the nearest slot of a token.
  const int64_t firstSequence = spans.at(slots.begin);
  const int64_t lastSequence = spans.at(slots.end - 1);
  const IndexRange first = filledSlots(packed->summary, firstSequence);
  const IndexRange last = filledSlots(packed->summary, lastSequence);
  const int64_t begin = slots.begin < first.end ? std::max(slots.begin, first.begin)
                                                : spans.offsets[firstSequence + 1];
  const int64_t end =
      slots.end > last.begin ? std::min(slots.end, last.end) : spans.offsets[lastSequence];
  if (begin >= end) {
    return {};
  }
  return {tokenAt(begin), tokenAt(end - 1) + 1};
}

IndexRange BatchView::runAround(int64_t slot) const {
  const auto kind = static_cast<uint8_t>(marks[slot] & (SlotMark::Padding | SlotMark::Spliced));
  if (kind == 0) {
    return IndexRange::one(slot);
  }
  if (packed && kind == SlotMark::Spliced) {
    return slotsOfTokens(IndexRange::one(tokenAt(slot)));
  }
  const IndexRange span = spans.around(slot);
  const int64_t before = longestWhere(slot - span.begin, [&](int64_t count) {
    return marks.over(slot - count, slot).of(kind) == count;
  });
  const int64_t onwards = longestWhere(span.end - slot, [&](int64_t count) {
    return marks.over(slot, slot + count).of(kind) == count;
  });
  return {slot - before, slot + onwards};
}

std::optional<int64_t> BatchView::predictedSlot(int64_t slot) const {
  if (slot >= 0 && rowAround(slot).contains(slot + 1) &&
      has(slot + 1 - lossShift, SlotMark::Trained)) {
    return slot + 1;
  }
  return std::nullopt;
}

HostArray<int64_t> searchText(const Context& context, const BatchView& view,
                              const TokenTexts& texts, std::string_view wanted) {
  Device& device = context.device;
  return findText(device, upload(device, view.ids), texts, wanted).download(device);
}

HostArray<int64_t> searchIds(const Context& context, const BatchView& view,
                             const std::vector<int64_t>& pattern) {
  Device& device = context.device;
  const HostArray<int32_t> tokenOfSlot =
      view.packed ? view.packed->tokenOfSlot : HostArray<int32_t>();
  return findIds(device, upload(device, view.ids), upload(device, tokenOfSlot),
                 upload(device, pattern))
      .download(device);
}

}  // namespace batchscope::packing
