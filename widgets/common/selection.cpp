#include "widgets/common/selection.h"

#include <utility>

namespace batchscope::widgets {

IndexRange SelectionModel::tokensOf(Selection selection) const {
  if (selection.space == Space::Slots && tokensOfSlots_) {
    return tokensOfSlots_(selection.range);
  }
  return selection.space == Space::Tokens ? selection.range : IndexRange();
}

void SelectionModel::select(Selection selection) {
  if (selection != current()) {
    history_.resize(++place_);
    history_.push_back(selection);
    Q_EMIT changed();
  }
}

void SelectionModel::adjust(Selection selection) {
  if (std::exchange(history_[place_], selection) != selection) {
    Q_EMIT changed();
  }
}

void SelectionModel::hover(Selection selection) {
  if (std::exchange(hovered_, selection) != selection) {
    Q_EMIT hoverChanged();
  }
}

void SelectionModel::restart(Selection selection) {
  const Selection before = current();
  history_ = {selection};
  place_ = 0;
  hover({});
  if (selection != before) {
    Q_EMIT changed();
  }
}

void SelectionModel::goBack() {
  if (place_ > 0) {
    --place_;
    Q_EMIT changed();
  }
}

void SelectionModel::goForward() {
  if (place_ + 1 < history_.size()) {
    ++place_;
    Q_EMIT changed();
  }
}

}  // namespace batchscope::widgets
