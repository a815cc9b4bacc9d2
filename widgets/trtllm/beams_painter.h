#pragma once

#include <vector>

#include <QPainter>

#include "widgets/common/view_heading.h"
#include "widgets/trtllm/beams_layout.h"

namespace batchscope::widgets {

/// Paints the lines of a layout that are in sight.
class BeamsPainter {
 public:
  /// The first column is drawn at the left of `area`, and the layout's height `scrolled` at its
  /// top.
  BeamsPainter(QPainter& painter, const BeamsState& state, const QRect& area, int64_t scrolled);

  void paint(const BeamsLayout& layout);

  /// Returns legend entries for only those kinds of token that this resolution has.
  static std::vector<LegendEntry> legendOf(const BeamsState& state);

 private:
  void paintRow(const BeamsLayout::Line& line, const BeamsLayout::Row& row, int top);
  void paintName(const BeamsLayout::Line& line, TokenPlace start, const QRect& lane);
  void paintToken(TokenPlace place, const QRect& cell);
  void paintLogProb(float logProb, const QRect& cell, const QColor& ink);

  QPainter& painter_;
  const BeamsState& state_;
  QRect area_;
  int64_t scrolled_;
  QFont font_;
  QFont smallFont_;
  int line_;
};

}  // namespace batchscope::widgets
