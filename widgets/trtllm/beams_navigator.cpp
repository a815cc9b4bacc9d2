#include "widgets/trtllm/beams_navigator.h"

#include <algorithm>

#include <QApplication>
#include <QClipboard>

#include "engine/core/text.h"
#include "widgets/common/navigation.h"
#include "widgets/trtllm/beams_details.h"

namespace batchscope::widgets {
namespace {

/// Returns a token's place within its own row: its column in a prompt, or its step in a beam.
int64_t placeInRow(const BeamsState& state, TokenPlace place) {
  return place.isOfResults() && state.stepOf(place) >= 0 ? state.stepOf(place) : place.column;
}

/// Returns the token at that place in a row, or the row's last one if it is shorter. Returns
/// nothing if the row is empty.
std::optional<TokenPlace> nearestInRow(const BeamsState& state, TokenPlace row, int64_t place) {
  const int64_t first = row.isOfResults() ? state.prompts()->lengths[row.prompt] : 0;
  const int64_t count = state.endOfRow(row) - first;
  row.column = first + std::min(place, count - 1);
  return count > 0 ? std::optional(row) : std::nullopt;
}

/// Steps to the next row that has a token. The rows are in the order of each prompt and then its
/// beams.
std::optional<TokenPlace> inNextRow(const BeamsState& state, TokenPlace from, int direction,
                                    int64_t place) {
  const int64_t rowsEach = state.beamCount() + 1;
  for (int64_t row = from.prompt * rowsEach + from.beam + 1 + direction;
       row >= 0 && row < state.promptCount() * rowsEach; row += direction) {
    if (const auto found = nearestInRow(state, {row / rowsEach, row % rowsEach - 1}, place)) {
      return found;
    }
  }
  return std::nullopt;
}

std::optional<TokenPlace> nextToken(const BeamsState& state, TokenPlace from, int direction) {
  const TokenPlace beside{from.prompt, from.beam, from.column + direction};
  return state.has(beside) ? beside
                           : inNextRow(state, from, direction, direction > 0 ? 0 : INT64_MAX);
}

std::optional<TokenPlace> nextParting(const BeamsState& state) {
  const trtllm::Results* results = state.results();
  const TokenPlace from = state.selection().value_or(TokenPlace());
  for (int64_t ahead = 1; results != nullptr && ahead <= results->rowCount(); ++ahead) {
    const int64_t row = (state.rowOf(from) + ahead) % results->rowCount();
    if (results->partings[row] >= 0) {
      return nearestInRow(state, {row / results->beam, row % results->beam},
                          results->partings[row]);
    }
  }
  return std::nullopt;
}

std::optional<TokenPlace> targetOf(Move move, const BeamsState& state) {
  const TokenPlace from = state.selection().value_or(TokenPlace());
  const auto onceSelected = [&state](std::optional<TokenPlace> place) {
    return state.selection() ? place : TokenPlace();
  };
  switch (move) {
    case Move::NextElement:
    case Move::PreviousElement:
      return onceSelected(nextToken(state, from, directionOf(move)));
    case Move::RowBelow:
    case Move::RowAbove:
      return onceSelected(inNextRow(state, from, directionOf(move), placeInRow(state, from)));
    case Move::NextSegment:
      return onceSelected(TokenPlace{std::min(from.prompt + 1, state.promptCount() - 1)});
    case Move::PreviousSegment:
      return TokenPlace{std::max<int64_t>(from.prompt - 1, 0)};
    case Move::First:
      return TokenPlace();
    case Move::Last:
      return inNextRow(state, {state.promptCount()}, -1, INT64_MAX);
    case Move::FirstDifference:
      return nextParting(state);
    case Move::FrameSelection:
      return state.selection();
    default:
      return std::nullopt;
  }
}

}  // namespace

void performInBeams(Move move, BeamsState& state) {
  if (state.promptCount() == 0) {
    return;
  }
  const std::optional<TokenPlace> selected = state.selection();
  if (move == Move::ClearSelection) {
    state.select(std::nullopt);
  } else if (move == Move::Copy && selected) {
    QApplication::clipboard()->setText(QString::fromStdString(textOfRow(state, *selected)));
  } else if (const std::optional<TokenPlace> target = targetOf(move, state)) {
    state.select(target);
  }
}

void selectOffender(BeamsState& state, const Finding& finding) {
  if (!finding.row || !finding.index) {
    return;
  }
  std::optional<TokenPlace> place;
  if (const trtllm::Results* results = state.results();
      results != nullptr && results->path == finding.tensor) {
    place = {*finding.row / results->beam, *finding.row % results->beam, *finding.index};
  } else if (state.prompts() != nullptr && state.prompts()->path == finding.tensor) {
    place = {.prompt = *finding.row, .column = *finding.index};
  }
  if (place && state.has(*place)) {
    state.select(place);
  }
}

void goToBeam(BeamsState& state, const std::string& place) {
  std::vector<int64_t> numbers;
  for (const std::string_view part : splitAtAny(place, ", :")) {
    numbers.push_back(parseInteger(part).value_or(-1));
  }
  const bool isSound = !numbers.empty() && numbers.size() <= 3 && std::ranges::min(numbers) >= 0 &&
                       numbers[0] < state.promptCount() && std::ranges::max(numbers) <= INT32_MAX;
  if (isSound) {
    TokenPlace target{numbers[0]};
    if (numbers.size() > 1) {
      target.beam = numbers[1];
      target.column =
          state.prompts()->lengths[target.prompt] + (numbers.size() > 2 ? numbers[2] : 0);
    }
    if (state.has(target)) {
      state.select(target);
      return;
    }
  }
  fail(
      "There is no place \"{}\" among {} of {} each. Give PROMPT, or PROMPT,BEAM,STEP, all from 0.",
      place, counted(state.promptCount(), "prompt"), counted(state.beamCount(), "beam"));
}

}  // namespace batchscope::widgets
