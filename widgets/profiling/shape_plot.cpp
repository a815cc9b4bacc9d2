#include "widgets/profiling/shape_plot.h"

#include <algorithm>
#include <cmath>

#include <QEvent>

#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {

ShapePlot::ShapePlot(EstimateState& estimates, QWidget* parent)
    : Plot(parent), estimates_(estimates) {
  setFocusPolicy(Qt::ClickFocus);
  canvas().setFocusProxy(this);
  setMinimumSize(10 * fontMetrics().height(), 6 * fontMetrics().height());
  setSnappingReadout([this](QPoint point) { return readoutAt(point); });
  connect(&estimates, &EstimateState::viewChanged, this, &ShapePlot::redraw);
}

QBrush ShapePlot::refusedBrush() {
  return hatched(mixed(theme().padding, theme().canvas, 0.45), theme().track);
}

void ShapePlot::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange) {
    redraw();
  }
  Plot::changeEvent(event);
}

void ShapePlot::resizeEvent(QResizeEvent* /*event*/) {
  redraw();
}

void ShapePlot::redraw() {
  const std::optional<profiling::ShapeView>& view = estimates_.view();
  if (!view || !draw(*view)) {
    showSeries({}, {}, {});
    setBands({});
    setMarker(std::nullopt);
  }
}

void ShapePlot::showSeries(const Axis& x, const Axis& y, std::vector<Series> series) {
  series_ = std::move(series);
  setContent(x, y, series_);
}

Plot::Axis ShapePlot::axisOf(const profiling::Surface& surface, const profiling::DrawnAxis& drawn,
                             int room) const {
  Axis axis =
      sizeAxis({drawn.from, drawn.to, drawn.isLogarithmic}, shown(surface.axisName(drawn.axis)),
               std::clamp(room / (3 * fontMetrics().height()), 4, 16));
  std::erase_if(axis.ticks,
                [&drawn](const auto& tick) { return drawn.sizeNear(tick.first) != tick.first; });
  return axis;
}

double ShapePlot::sizeClicked(const profiling::Surface& surface, const profiling::DrawnAxis& drawn,
                              Qt::Orientation direction, QPoint point) const {
  constexpr int snappingPixels = 3;
  const bool isAcross = direction == Qt::Horizontal;
  const double size = std::max(isAcross ? xAt(point) : yAt(point), 0.0);
  const auto distanceOf = [&](double value) {
    const QPoint apart = pointOf(value, value) - point;
    return std::abs(isAcross ? apart.x() : apart.y());
  };
  const double nearest = std::ranges::min(surface.valuesOf(drawn.axis), {},
                                          [size](double value) { return std::abs(value - size); });
  return distanceOf(nearest) <= snappingPixels
             ? nearest
             : drawn.sizeNear(QString::number(size, 'g', 3).toDouble());
}

}  // namespace batchscope::widgets
