#include "widgets/profiling/latency_axes.h"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace batchscope::widgets {

void LatencyAxes::setContent(std::span<const DrawnSet> sets, std::optional<double> asked) {
  sizes_.clear();
  for (const DrawnSet& each : sets) {
    std::ranges::transform(each.set->points, std::back_inserter(sizes_), &profiling::Sample::x);
  }
  if (asked) {
    sizes_.push_back(*asked);
  }
  const auto isInSight = [this](const DrawnSet& each) {
    return zoomed_ && each.set->points.front().x <= zoomed_->to &&
           each.set->points.back().x >= zoomed_->from;
  };
  if (zoomed_ && (std::ranges::none_of(sets, isInSight) ||
                  zoomed_->isLogarithmic != isLogarithmic(Qt::Horizontal))) {
    forgetZoom();
  }
}

void LatencyAxes::forgetChoices() {
  logX_ = logY_ = std::nullopt;
  forgetZoom();
}

bool LatencyAxes::isLogarithmic(Qt::Orientation axis) const {
  return (axis == Qt::Horizontal ? logX_ : logY_).value_or(suggested_.testFlag(axis));
}

void LatencyAxes::setLogarithmic(Qt::Orientation axis, bool on) {
  (axis == Qt::Horizontal ? logX_ : logY_) = on;
  if (axis == Qt::Horizontal) {
    forgetZoom();
  }
  Q_EMIT changed();
}

Stretch LatencyAxes::wholeStretch() const {
  Stretch whole{HUGE_VAL, 0, isLogarithmic(Qt::Horizontal)};
  for (const double x : sizes_) {
    if (x > 0 || !whole.isLogarithmic) {
      whole.from = std::min(whole.from, x);
      whole.to = std::max(whole.to, x);
    }
  }
  return whole.from <= whole.to ? whole.widened(0.08) : Stretch();
}

void LatencyAxes::zoom(double x, double factor) {
  const double share = stretch().shareOf(x);
  setStretch(stretch().between(share * (1 - factor), share + (1 - share) * factor));
}

void LatencyAxes::pan(double share) {
  setStretch(stretch().between(share, 1 + share));
}

void LatencyAxes::fitAll() {
  forgetZoom();
  Q_EMIT changed();
}

void LatencyAxes::reveal(double x) {
  if (zoomed_ && !zoomed_->holds(x)) {
    pan(zoomed_->shareOf(x) - 0.5);
  }
}

void LatencyAxes::frame(std::span<const profiling::Sample> points, int64_t first, int64_t last) {
  const Stretch whole = wholeStretch();
  const double from = std::max(points[std::max<int64_t>(first, 0)].x, whole.from);
  const double to = points[std::min<int64_t>(last, std::ssize(points) - 1)].x;
  setStretch(Stretch{from, to, whole.isLogarithmic}.widened(0.06));
}

void LatencyAxes::setStretch(Stretch wanted) {
  constexpr double narrowest = 1e-6;
  const Stretch whole = wholeStretch();
  const double width = whole.shareOf(wanted.to) - whole.shareOf(wanted.from);
  if (!std::isless(width, 0.999)) {
    fitAll();
  } else if (width > narrowest) {
    const double from = std::clamp(whole.shareOf(wanted.from), 0.0, 1 - width);
    zoomed_ = whole.between(from, from + width);
    Q_EMIT changed();
  }
}

}  // namespace batchscope::widgets
