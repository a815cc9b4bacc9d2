#include <algorithm>
#include <cmath>

#include "widgets/common/colour_scale.h"
#include "widgets/common/painting.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"
#include "widgets/packing/lanes.h"
#include "widgets/packing/value_styles.h"

namespace batchscope::widgets {
namespace {

using packing::ValueSeries;

/// Bars from a line at zero to each cell's least and largest value. The scale is the whole batch's,
/// so nothing jumps while panning.
class SeriesBars {
 public:
  SeriesBars(const LaneFrame& frame, const ValueSeries& series)
      : frame_(frame),
        series_(series),
        colours_(series),
        gap_(frame.scale.pixelsPerElement() >= leastChipWidth ? 1 : 0),
        footer_(frame.scale.pixelsPerElement() >=
                        frame.painter.fontMetrics().horizontalAdvance("-0.000") + 3
                    ? frame.painter.fontMetrics().height()
                    : 0) {}

  /// What matters most is painted last, so that nothing covers it.
  void paint() const {
    frame_.painter.fillRect(frame_.rect, theme().track);
    frame_.painter.fillRect(frame_.rect.left(), yOf(0), frame_.rect.width(), 1, theme().border);
    std::vector<std::pair<Cell, float>> tall;
    for (const Cell& cell : frame_.cells) {
      const FloatExtent extent = series_.finite.over(cell.range.begin, cell.range.end);
      if (extent.empty()) {
        continue;
      }
      for (const float value : {std::min(extent.least, 0.0F), std::max(extent.most, 0.0F)}) {
        if (colours_.strengthOf(value) > 0.5) {
          tall.emplace_back(cell, value);
        } else if (value != 0) {
          paintBar(columnOf(cell), value);
        }
      }
      if (footer_ > 0) {
        paintNumber(cell, extent.most);
      }
    }
    for (const auto& [cell, value] : tall) {
      paintBar(widened(columnOf(cell)), value);
    }
    paintNonFiniteCells();
  }

 private:
  /// Widens a column of one pixel, which would be easy to miss.
  static QRect widened(const QRect& column) {
    return column.width() < 2 ? column.adjusted(-1, 0, 1, 0) : column;
  }

  QRect columnOf(const Cell& cell) const {
    return rectOf(cell, frame_.rect).adjusted(0, 0, -gap_, 0);
  }

  int yOf(double value) const {
    const double most = colours_.most();
    const double range = most - colours_.least();
    const double share = range > 0 ? (most - value) / range : 1;
    return frame_.rect.top() + qRound(share * (frame_.rect.height() - footer_ - 1));
  }

  void paintBar(QRect column, float value) const {
    column.setTop(std::min(yOf(0), yOf(value)));
    column.setBottom(std::max(yOf(0), yOf(value)));
    frame_.painter.fillRect(column, colours_.barOf(value));
  }

  /// Writes as many digits as fit.
  void paintNumber(const Cell& cell, float value) const {
    for (int digits = 3; digits > 0; --digits) {
      if (paintTextIfFits(frame_.painter, columnOf(cell), valueText(value, digits), theme().text,
                          Qt::AlignHCenter | Qt::AlignBottom)) {
        return;
      }
    }
  }

  void paintNonFiniteCells() const {
    if (!series_.hasNonFinite()) {
      return;
    }
    for (const Cell& cell : frame_.cells) {
      if (const float value = series_.worstOf(cell.range).value_or(0); !std::isfinite(value)) {
        const QRect column = columnOf(cell);
        frame_.painter.fillRect(widened(column), theme().nonFinite);
        if (!paintTextIfFits(frame_.painter, column, valueText(value), Qt::black)) {
          paintTextIfFits(frame_.painter, column, nonFiniteGlyphOf(value), Qt::black);
        }
      }
    }
  }

  const LaneFrame& frame_;
  const ValueSeries& series_;
  ValueColours colours_;
  int gap_;
  int footer_;  ///< It is the room for numbers under the bars, or 0 if they are too wide.
};

}  // namespace

Lane seriesLane(const ValueSeries& series) {
  const ValueColours scale(series);
  return {.title = shown(series.name),
          .caption = valueRangeText(scale.least(), scale.most()),
          .lines = 2,
          .growth = 0.45,
          .paint = [&series](const LaneFrame& frame) { SeriesBars(frame, series).paint(); }};
}

}  // namespace batchscope::widgets
