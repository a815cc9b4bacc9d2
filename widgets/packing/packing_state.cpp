#include "widgets/packing/packing_state.h"

#include <algorithm>

namespace batchscope::widgets {
namespace {

using packing::BatchView;

/// Returns the slot that holds in `after` what `slot` held in `before`, or one close to it.
int64_t slotAfterRepack(const BatchView& before, int64_t slot, const BatchView& after) {
  const int64_t token = before.tokenAt(slot);
  int64_t moved = slot;
  if (token != packing::noToken && token < after.source.tokenCount()) {
    moved = after.firstSlotOf(token) + (after.packed ? slot - before.firstSlotOf(token) : 0);
  } else if (const int64_t span = before.spans.at(slot); span < after.spans.count()) {
    const IndexRange now = after.spans.slotsOf(span);
    moved = std::min(now.begin + slot - before.spans.offsets[span], now.end - 1);
  }
  return std::min(moved, after.slotCount() - 1);
}

Selection selectionAfterRepack(const BatchView& before, Selection selection,
                               const BatchView& after) {
  if (selection.space == Space::Expanded) {
    return selection;
  }
  if (selection.empty() || selection.space == Space::Tokens) {
    return {selection.space, selection.range.clippedTo({0, after.source.tokenCount()})};
  }
  return {Space::Slots,
          {slotAfterRepack(before, selection.range.begin, after),
           slotAfterRepack(before, selection.range.end - 1, after) + 1}};
}

}  // namespace

PackingState::PackingState(SelectionModel& selection, QObject* parent)
    : QObject(parent), selection_(selection) {}

void PackingState::setView(std::shared_ptr<const BatchView> view,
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
  selection_.setTokensOfSlots([shown = view_](IndexRange slots) {
    return shown ? shown->tokensOfSlots(slots) : IndexRange();
  });
  tokenizer_ = std::move(loaded);
  hits_ = {};
  series_ = seriesToShow();
  slotAxis_.reset(view_ ? view_->slotCount() : 0);
  columnAxis_.reset(view_ ? view_->source.width : 0);
  Q_EMIT viewChanged();
  selection_.restart(selection.empty() ? Selection() : selection);
  // The zoom is restored last. Setting the selection makes the views go to it, although the user
  // may have moved away from it.
  if (slotsZoomed) {
    slotAxis_.moveTo(slotWindow, Motion::Jump);
  }
  if (columnsZoomed) {
    columnAxis_.moveTo(columnWindow, Motion::Jump);
  }
}

Selection PackingState::ownPartOf(Selection selection) const {
  if (!view_ || selection.space == Space::Expanded) {
    return {};
  }
  const int64_t count =
      selection.space == Space::Slots ? view_->slotCount() : view_->source.tokenCount();
  const IndexRange part = selection.range.clippedTo({0, count});
  return part.empty() ? Selection() : Selection{selection.space, part};
}

IndexRange PackingState::slotsOf(Selection selection) const {
  const auto [space, range] = ownPartOf(selection);
  return space == Space::Slots ? range : view_->slotsOfTokens(range);
}

IndexRange PackingState::tokensOf(Selection selection) const {
  const auto [space, range] = ownPartOf(selection);
  return space == Space::Tokens || range.empty() ? range : view_->tokensOfSlots(range);
}

int64_t PackingState::predictorOf(int64_t slot) const {
  return view_->dumped ? slot + view_->lossShift - 1 : slot;
}

IndexRange PackingState::slotsInSight() const {
  return AxisScale{slotAxis_.window(), slotAxis_.length()}.visible();
}

const packing::ValueSeries* PackingState::seriesToShow() const {
  if (!view_ || view_->series.empty() || chosenSeries_ == "") {
    return nullptr;
  }
  const auto chosen =
      std::ranges::find(view_->series, chosenSeries_.value_or(""), &packing::ValueSeries::name);
  return chosen != view_->series.end() ? &*chosen : view_->series.data();
}

void PackingState::chooseSeries(int index) {
  const bool exists = view_ && index >= 0 && index < std::ssize(view_->series);
  series_ = exists ? &view_->series[index] : nullptr;
  chosenSeries_ = exists ? series_->name : "";
  Q_EMIT seriesChanged();
}

void PackingState::setHits(HostArray<int64_t> slots) {
  hits_ = std::move(slots);
  Q_EMIT hitsChanged();
}

}  // namespace batchscope::widgets
