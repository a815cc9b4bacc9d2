#include "widgets/packing/packing_navigator.h"

#include <algorithm>
#include <cmath>

#include <QApplication>
#include <QClipboard>

#include "widgets/common/navigation.h"
#include "widgets/common/stepping.h"
#include "widgets/packing/packing_details.h"

namespace batchscope::widgets {

void PackingNavigator::perform(Move move) {
  AxisView& axis = focusedView().axis();
  switch (move) {
    case Move::ZoomToTokens:
      axis.zoomAround(selectedOnAxis(), focusedView().readableSpan() / axis.target().span);
      break;
    case Move::FitAll:
      lanes_.axis().fitAll();
      rows_.axis().fitAll();
      break;
    case Move::FrameSelection:
      frameSelection();
      break;
    case Move::PreviousElement:
    case Move::NextElement:
      stepElement(directionOf(move));
      break;
    case Move::PreviousSegment:
    case Move::NextSegment:
      stepSegment(directionOf(move));
      break;
    case Move::PreviousTurn:
    case Move::NextTurn:
      stepTurn(directionOf(move));
      break;
    case Move::RowAbove:
    case Move::RowBelow:
      stepRow(directionOf(move));
      break;
    case Move::First:
    case Move::Last:
      selectElement(move == Move::First ? 0 : INT64_MAX);
      break;
    case Move::PreviousFinding:
    case Move::NextFinding:
      stepFinding(directionOf(move));
      break;
    case Move::PreviousPeak:
    case Move::NextPeak:
      stepPeak(directionOf(move));
      break;
    case Move::PreviousHit:
    case Move::NextHit:
      stepHit(directionOf(move));
      break;
    case Move::Copy:
      QApplication::clipboard()->setText(detailsOf(*state_.view(), state_.tokenizer(),
                                                   state_.ownPartOf(state_.selection().current()))
                                             .text());
      break;
    default:
      performOnAxis(move, axis, selectedOnAxis());
      performOnSelection(move, state_.selection());
  }
}

void PackingNavigator::goToSlots(IndexRange slots) {
  state_.selection().select({Space::Slots, slots});
  lanes_.axis().frame(slots, lanes_.readableSpan());
}

void PackingNavigator::goToToken(int64_t token) {
  const IndexRange slots = state_.view()->slotsOfTokens(IndexRange::one(token));
  if (slots.size() == 1) {
    goToSlots(slots);
  } else {
    state_.selection().select({Space::Tokens, IndexRange::one(token)});
  }
}

AxisCanvas& PackingNavigator::focusedView() const {
  if (focusedSpace() == Space::Tokens) {
    return rows_;
  }
  return lanes_;
}

IndexRange PackingNavigator::selected() const {
  const Selection selection = state_.selection().current();
  return focusedSpace() == Space::Slots ? state_.slotsOf(selection) : state_.tokensOf(selection);
}

IndexRange PackingNavigator::selectedOnAxis() const {
  const IndexRange range = selected();
  if (range.empty() || focusedSpace() == Space::Slots) {
    return range;
  }
  const packing::SourceRows& source = state_.view()->source;
  const packing::RowAndColumn first = source.placeOf(range.begin);
  const packing::RowAndColumn last = source.placeOf(range.end - 1);
  return first.row == last.row ? IndexRange{first.column, last.column + 1}
                               : IndexRange{0, source.width};
}

std::span<const int64_t> PackingNavigator::segmentOffsets() const {
  const packing::BatchView& view = *state_.view();
  return focusedSpace() == Space::Slots ? view.spans.offsets : view.source.offsets;
}

/// Centres the selection; if that changes nothing, fits it.
void PackingNavigator::frameSelection() {
  const IndexRange range = selectedOnAxis();
  if (range.empty()) {
    return;
  }
  AxisView& axis = focusedView().axis();
  const AxisWindow before = axis.target();
  axis.centreOn(range);
  if (std::abs(axis.target().first - before.first) < before.span / 1000) {
    axis.frame(range, focusedView().readableSpan());
  }
}

void PackingNavigator::selectElement(int64_t element) {
  const int64_t last = segmentOffsets().back() - 1;
  state_.selection().select(
      {focusedSpace(), IndexRange::one(std::clamp<int64_t>(element, 0, last))});
}

void PackingNavigator::stepElement(int direction) {
  const IndexRange range = selected();
  if (range.empty()) {
    selectElement(focusedSpace() == Space::Slots ? lanes_.scale().visible().begin : 0);
  } else {
    selectElement(direction > 0 ? range.end : range.begin - 1);
  }
}

void PackingNavigator::stepSegment(int direction) {
  const std::span<const int64_t> offsets = segmentOffsets();
  const std::span<const int64_t> starts = offsets.first(offsets.size() - 1);
  const IndexRange range = selected();
  const int64_t firstInSight = focusedSpace() == Space::Slots ? lanes_.scale().visible().begin : 0;
  const int64_t from = range.empty() ? firstInSight - direction : range.begin;
  if (const std::optional<int64_t> start = nextAmong(starts, from, direction);
      start && *start < offsets.back()) {
    state_.selection().select(
        {focusedSpace(), {*start, *std::ranges::upper_bound(offsets, *start)}});
  }
}

void PackingNavigator::stepTurn(int direction) {
  const HostArray<chat::Turn>& turns = state_.view()->turns.turns;
  const IndexRange range = state_.slotsOf(state_.selection().current());
  const int64_t from = range.empty() ? lanes_.scale().visible().begin - direction : range.begin;
  const auto beginOf = [](const chat::Turn& turn) { return int64_t{turn.begin}; };
  const int64_t next = direction > 0
                           ? std::ranges::upper_bound(turns, from, {}, beginOf) - turns.begin()
                           : std::ranges::lower_bound(turns, from, {}, beginOf) - turns.begin() - 1;
  if (next >= 0 && next < turns.size()) {
    const chat::Turn& turn = turns[next];
    state_.selection().select({Space::Slots, {turn.begin, std::max(turn.end, turn.begin + 1)}});
  }
}

/// Moves the selection to the same place in the neighbouring row or sequence.
void PackingNavigator::stepRow(int direction) {
  const IndexRange range = selected();
  if (range.empty()) {
    stepElement(direction);
    return;
  }
  const std::span<const int64_t> offsets = segmentOffsets();
  const int64_t row = std::ranges::upper_bound(offsets, range.begin) - offsets.begin() - 1;
  const int64_t next = std::clamp<int64_t>(row + direction, 0, std::ssize(offsets) - 2);
  selectElement(std::min(offsets[next] + range.begin - offsets[row], offsets[next + 1] - 1));
}

void PackingNavigator::stepFinding(int direction) {
  const IndexRange from = state_.tokensOf(state_.selection().current());
  if (const std::optional<int64_t> token = nextOffender(state_.view()->findings, from, direction)) {
    goToToken(*token);
  }
}

/// Goes to the next or the previous peak. If no peak is selected, either direction leads to the
/// highest.
void PackingNavigator::stepPeak(int direction) {
  if (state_.series() == nullptr || state_.series()->peaks.empty()) {
    return;
  }
  const std::vector<int64_t>& peaks = state_.series()->peaks;
  const auto current =
      std::ranges::find(peaks, state_.slotsOf(state_.selection().current()), &IndexRange::one);
  const int64_t next =
      current == peaks.end()
          ? 0
          : std::clamp<int64_t>(current - peaks.begin() + direction, 0, std::ssize(peaks) - 1);
  goToSlots(IndexRange::one(peaks[next]));
}

void PackingNavigator::stepHit(int direction) {
  const IndexRange from = state_.slotsOf(state_.selection().current());
  if (const std::optional<int64_t> slot = nextIndex(state_.hits(), from, direction)) {
    goToSlots(IndexRange::one(*slot));
  }
}

}  // namespace batchscope::widgets
