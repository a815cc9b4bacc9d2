#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include <QObject>

#include "engine/core/index_range.h"

namespace batchscope::widgets {

/// What indices count: slots of the lanes, tokens of the input rows, or those of an expanded
/// prompt; or the cells, pixels or points of a BEV pooling; the files of a run; or the rows of a
/// dataset.
enum class Space : uint8_t { Slots, Tokens, Expanded, Cells, Pixels, Points, Files, Rows };

struct Selection {
  Space space = Space::Slots;
  IndexRange range;

  bool empty() const { return range.empty(); }

  bool operator==(const Selection&) const = default;
};

/// The one selection that all views show, with its history. Views talk to it, never to each other.
class SelectionModel : public QObject {
  Q_OBJECT

 public:
  using QObject::QObject;

  Selection current() const { return history_[place_]; }

  /// Returns what the pointer is over, in any view.
  Selection hovered() const { return hovered_; }

  /// Returns the input tokens that a selection stands for, if any.
  IndexRange tokensOf(Selection selection) const;

  /// The state that lays out the slots calls this, to say how they map to input tokens.
  void setTokensOfSlots(std::function<IndexRange(IndexRange)> mapping) {
    tokensOfSlots_ = std::move(mapping);
  }

  void select(Selection selection);

  /// Changes the selection without a step in the history, as a drag does.
  void adjust(Selection selection);
  void hover(Selection selection);

  /// Clears the history. Call it for a new result, in which the old indices mean nothing.
  void restart(Selection selection = {});

  void goBack();
  void goForward();

 Q_SIGNALS:
  void changed();
  void hoverChanged();

 private:
  std::vector<Selection> history_{Selection()};
  size_t place_ = 0;
  Selection hovered_;
  std::function<IndexRange(IndexRange)> tokensOfSlots_;
};

}  // namespace batchscope::widgets
