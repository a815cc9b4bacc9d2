#include "widgets/positions/positions_navigator.h"

#include <algorithm>

#include <QApplication>
#include <QClipboard>

#include "widgets/common/navigation.h"
#include "widgets/common/stepping.h"
#include "widgets/positions/positions_details.h"

namespace batchscope::widgets {
namespace {

constexpr double readableTokens = 60;

void selectToken(PositionsState& state, int64_t token) {
  state.select(IndexRange::one(std::clamp<int64_t>(token, 0, state.prompt().tokenCount() - 1)));
}

void stepToken(PositionsState& state, int64_t distance) {
  const IndexRange tokens = state.selectedTokens();
  selectToken(state, tokens.empty() ? 0 : tokens.begin + distance);
}

/// In an image or a video this steps to the patch above or below, and in text by one token.
void stepLine(PositionsState& state, int direction) {
  const positions::Segment& segment = state.prompt().segments[state.currentSegment()];
  stepToken(
      state,
      direction * (segment.hasShape() ? std::min(segment.shape[2], segment.tokens.size()) : 1));
}

void stepPromptSegment(PositionsState& state, int direction) {
  const std::vector<positions::Segment>& segments = state.prompt().segments;
  const int64_t next = state.selectedTokens().empty() ? 0 : state.currentSegment() + direction;
  state.select(segments[std::clamp<int64_t>(next, 0, std::ssize(segments) - 1)].tokens);
}

void stepOffender(PositionsState& state, int direction) {
  const positions::Prompt& prompt = state.prompt();
  const IndexRange from = prompt.slotsOfTokens(state.selectedTokens());
  std::optional<int64_t> slot = nextOffender(state.view()->findings, from, direction);
  if (slot && direction < 0 && prompt.tokensOfSlots(IndexRange::one(*slot)).empty()) {
    // The offender is padding, which has no token here. The next real token may be the one that
    // this step started from, so take the one before.
    selectToken(state, prompt.tokensOfSlots({0, *slot}).end - 1);
  } else if (slot) {
    goToPromptSlot(state, *slot);
  }
}

void zoomOrTurn(Move move, const PositionsState& state, SpaceView& space) {
  constexpr double turnInPixels = 20;
  const IndexRange tokens = state.selectedTokens();
  if (move == Move::PanLeft || move == Move::PanRight) {
    space.turnBy({directionOf(move) * turnInPixels, 0});
  } else {
    space.zoomAbout(tokens.empty() ? space.rect().center() : space.pointOfToken(tokens.begin),
                    move == Move::ZoomIn ? 2 : 0.5);
  }
}

}  // namespace

void goToPromptSlot(PositionsState& state, int64_t slot) {
  selectToken(state, state.prompt().tokensOfSlots(IndexRange::one(slot)).begin);
  if (const IndexRange tokens = state.selectedTokens();
      state.tokenAxis().target().span > 10 * readableTokens) {
    state.tokenAxis().frame(tokens, 10 * readableTokens);
  }
}

void performInPositions(Move move, PositionsState& state, SpaceView& space) {
  const positions::PositionsView& view = *state.view();
  switch (move) {
    case Move::ZoomIn:
    case Move::ZoomOut:
    case Move::PanLeft:
    case Move::PanRight:
      if (space.hasFocus()) {
        zoomOrTurn(move, state, space);
      } else {
        performOnAxis(move, state.tokenAxis(), state.selectedTokens());
      }
      break;
    case Move::ZoomToTokens:
    case Move::FrameSelection:
      state.tokenAxis().frame(state.selectedTokens(), readableTokens);
      break;
    case Move::FitAll:
      state.tokenAxis().fitAll();
      space.snapTo(std::nullopt);
      break;
    case Move::NextView:
      space.snapToNext();
      break;
    case Move::PreviousElement:
    case Move::NextElement:
      stepToken(state, directionOf(move));
      break;
    case Move::RowAbove:
    case Move::RowBelow:
      stepLine(state, directionOf(move));
      break;
    case Move::PreviousSegment:
    case Move::NextSegment:
      stepPromptSegment(state, directionOf(move));
      break;
    case Move::First:
    case Move::Last:
      selectToken(state, move == Move::First ? 0 : INT64_MAX);
      break;
    case Move::PreviousFinding:
    case Move::NextFinding:
      stepOffender(state, directionOf(move));
      break;
    case Move::FirstDifference:
      if (!view.differing.empty()) {
        goToPromptSlot(state, view.prompt.slots[view.differing[0]]);
      }
      break;
    case Move::Copy:
      QApplication::clipboard()->setText(
          detailsOf(view, state.tokenizer(), state.selectedTokens()).text());
      break;
    default:
      performOnSelection(move, state.selection());
  }
}

}  // namespace batchscope::widgets
