#include "widgets/run/run_state.h"

#include <algorithm>
#include <ranges>

#include "widgets/common/navigation.h"
#include "widgets/common/stepping.h"

namespace batchscope::widgets {

RunState::RunState(QObject* parent) : QObject(parent) {}

void RunState::setRun(std::shared_ptr<const audit::Run> run) {
  const bool follows = run_ && run;
  const auto indexInNew = [&](int64_t index) {
    return run->indexOf(run_->files[index].record->file);
  };
  const std::optional<int64_t> old = selectedFile();
  const std::optional<int64_t> selected = follows && old ? indexInNew(*old) : std::nullopt;
  std::optional<AxisWindow> window;
  if (follows && !axis_.showsAll()) {
    window = axis_.target();
    const auto first = static_cast<int64_t>(window->first);
    // A view that shows the newest files moves on with them.
    const bool showsEnd = window->first + window->span >= static_cast<double>(axis_.length());
    window->first += static_cast<double>(showsEnd ? run->dumpCount() - run_->dumpCount()
                                                  : indexInNew(first).value_or(first) - first);
  }

  selection_.restart();
  run_ = std::move(run);
  axis_.reset(run_ ? run_->dumpCount() : 0);
  if (window) {
    axis_.moveTo(*window, Motion::Jump);
  }
  setFilter(follows ? filter_ : audit::RunFilter());
  if (selected) {
    selection_.restart({Space::Files, IndexRange::one(*selected)});
  }
}

void RunState::setFilter(audit::RunFilter filter) {
  filter_ = filter;
  listed_ = run_ ? run_->select(filter) : std::vector<int64_t>();
  Q_EMIT changed();
}

std::optional<int64_t> RunState::selectedFile() const {
  const IndexRange range = selection_.current().range;
  return range.size() == 1 ? std::optional(range.begin) : std::nullopt;
}

void RunState::selectFile(int64_t index) {
  selection_.select({Space::Files, IndexRange::one(index)});
  if (index < axis_.length()) {
    axis_.reveal(index);
  }
}

std::optional<int64_t> RunState::nextListed(int direction,
                                            const std::function<bool(int64_t)>& suits) const {
  const int64_t outside = direction > 0 ? -1 : INT64_MAX;
  std::optional<int64_t> next =
      selection_.current().empty() ? outside : selection_.current().range.begin;
  do {
    next = nextAmong(listed_, next.value_or(outside), direction);
  } while (next && suits && !suits(*next));
  return next;
}

std::optional<int64_t> RunState::nextBatch(int direction, bool ofSameRank) const {
  const std::optional<int64_t> from = selectedFile();
  return nextListed(direction, [&](int64_t index) {
    const audit::RunFile& file = run_->files[index];
    return file.record->status == audit::Status::Checked &&
           (!ofSameRank || !from || file.place.rank == run_->files[*from].place.rank);
  });
}

void RunState::perform(Move move) {
  constexpr double readableSpan = 60;
  const IndexRange selected = selection_.current().range;
  if (move == Move::ZoomToTokens || move == Move::FrameSelection) {
    const auto middle = static_cast<int64_t>(axis_.target().centre());
    axis_.frame(selected.empty() ? IndexRange::one(middle) : selected, readableSpan);
  } else if (const std::optional<int64_t> target = targetOf(move)) {
    selectFile(*target);
  } else {
    performOnAxis(move, axis_, selected);
    performOnSelection(move, selection_);
  }
}

std::optional<int64_t> RunState::targetOf(Move move) const {
  if (listed_.empty()) {
    return std::nullopt;
  }
  const auto isFaulty = [this](int64_t index) { return run_->worstOf(index).has_value(); };
  const auto nextFaulty = [&](int direction, auto all) {
    const auto first = std::ranges::find_if(all, isFaulty);
    const std::optional<int64_t> next = nextListed(direction, isFaulty);
    return next || first == all.end() ? next : std::optional(*first);
  };
  switch (move) {
    case Move::NextElement:
    case Move::RowBelow:
    case Move::PreviousElement:
    case Move::RowAbove:
      return nextListed(directionOf(move));
    case Move::NextSegment:
    case Move::PreviousSegment:
      return nextBatch(directionOf(move), true);
    case Move::NextFinding:
      return nextFaulty(1, std::views::all(listed_));
    case Move::PreviousFinding:
      return nextFaulty(-1, std::views::reverse(listed_));
    case Move::First:
      return listed_.front();
    case Move::Last:
      return listed_.back();
    default:
      return std::nullopt;
  }
}

}  // namespace batchscope::widgets
