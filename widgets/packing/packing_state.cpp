#include "widgets/packing/packing_state.h"

#include <algorithm>

namespace batchscope::widgets {
namespace {

using packing::PackedView;

/// The slot that holds in `after` what `slot` held in `before`, or one close to it.
int64_t slotAfterRepack(const PackedView& before, int64_t slot, const PackedView& after) {
  const int64_t token = before.tokenOfSlot[slot];
  int64_t moved = slot;
  if (token != packing::noToken && token < after.source.ids.size()) {
    moved = after.source.firstSlots[token] + slot - before.source.firstSlots[token];
  } else if (const int64_t sequence = before.summary.sequenceAt(slot);
             sequence < after.summary.sequenceCount()) {
    const IndexRange now = after.summary.slotsOfSequence(sequence);
    moved = std::min(now.begin + slot - before.summary.offsets[sequence], now.end - 1);
  }
  return std::min(moved, after.slotCount() - 1);
}

Selection selectionAfterRepack(const PackedView& before, Selection selection,
                               const PackedView& after) {
  if (selection.empty() || selection.space == Space::Tokens) {
    return {selection.space, selection.range.clippedTo({0, after.source.ids.size()})};
  }
  return {Space::Slots,
          {slotAfterRepack(before, selection.range.begin, after),
           slotAfterRepack(before, selection.range.end - 1, after) + 1}};
}

}  // namespace

PackingState::PackingState(SelectionModel& selection, QObject* parent)
    : QObject(parent), selection_(selection) {}

void PackingState::setView(std::shared_ptr<const PackedView> view,
                           tokenizer::SharedTokenizer loaded) {
  const bool follows = view_ && view;
  const bool slotsZoomed = follows && !slotAxis_.showsAll();
  const bool columnsZoomed = follows && !columnAxis_.showsAll();
  const AxisWindow columnWindow = columnAxis_.target();
  AxisWindow slotWindow = slotAxis_.target();
  Selection selection;
  if (follows) {
    selection = selectionAfterRepack(*view_, selection_.current(), *view);
    // The selection stays where it is on screen; without one in sight, the middle does.
    const IndexRange shown = AxisScale{slotWindow, view_->slotCount()}.visible();
    const IndexRange selected = slotsOf(selection_.current()).clippedTo(shown);
    const int64_t anchor = selected.empty() ? (shown.begin + shown.end) / 2 : selected.begin;
    slotWindow.first += static_cast<double>(slotAfterRepack(*view_, anchor, *view) - anchor);
  }

  // No listener may see the old selection with the new result.
  selection_.restart();
  view_ = std::move(view);
  tokenizer_ = std::move(loaded);
  hits_ = {};
  slotAxis_.reset(view_ ? view_->slotCount() : 0);
  columnAxis_.reset(view_ ? view_->source.width : 0);
  if (slotsZoomed) {
    slotAxis_.moveTo(slotWindow, Motion::Jump);
  }
  if (columnsZoomed) {
    columnAxis_.moveTo(columnWindow, Motion::Jump);
  }
  Q_EMIT viewChanged();
  selection_.restart(selection.empty() ? Selection() : selection);
}

IndexRange PackingState::slotsOf(Selection selection) const {
  if (!view_) {
    return {};
  }
  return selection.space == Space::Slots ? selection.range : view_->slotsOfTokens(selection.range);
}

IndexRange PackingState::tokensOf(Selection selection) const {
  if (!view_) {
    return {};
  }
  return selection.space == Space::Tokens ? selection.range : view_->tokensOfSlots(selection.range);
}

void PackingState::setHits(HostArray<int64_t> slots) {
  hits_ = std::move(slots);
  Q_EMIT hitsChanged();
}

}  // namespace batchscope::widgets
