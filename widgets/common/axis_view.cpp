#include "widgets/common/axis_view.h"

#include <algorithm>
#include <cmath>

namespace batchscope::widgets {
namespace {

constexpr double smallestSpan = 8;

double centreOf(IndexRange range) {
  return static_cast<double>(range.begin + range.end) / 2;
}

}  // namespace

AxisView::AxisView(QObject* parent) : QObject(parent) {
  glide_.setStartValue(0.0);
  glide_.setEndValue(1.0);
  glide_.setEasingCurve(QEasingCurve::OutCubic);
  connect(&glide_, &QVariantAnimation::valueChanged, this, [this](const QVariant& share) {
    if (isGliding()) {
      showGlideAt(share.toDouble());
    }
  });
}

void AxisView::reset(int64_t length) {
  length_ = length;
  moveTo({0, static_cast<double>(length)}, Motion::Jump);
}

void AxisView::moveTo(AxisWindow window, Motion motion) {
  glide_.stop();
  target_.span = clampedSpan(window.span);
  target_.first =
      std::clamp(window.first, 0.0, std::max(0.0, static_cast<double>(length_) - target_.span));
  if (motion == Motion::Jump || target_ == window_) {
    show(target_);
    return;
  }
  origin_ = window_;
  const double octaves = std::abs(std::log2(target_.span / origin_.span));
  glide_.setDuration(static_cast<int>(140 + 15 * octaves));
  glide_.start();
}

void AxisView::fitAll() {
  moveTo({0, static_cast<double>(length_)}, Motion::Glide);
}

void AxisView::zoomAbout(double position, double factor) {
  const double span = clampedSpan(target_.span * factor);
  const double share = (position - window_.first) / window_.span;
  moveTo({position - share * span, span}, Motion::Glide);
}

void AxisView::zoomAround(IndexRange range, double factor) {
  const IndexRange inSight = range.clippedTo(AxisScale{window_, length_}.visible());
  zoomAbout(inSight.empty() ? window_.centre() : centreOf(inSight), factor);
}

void AxisView::panBy(double elements, Motion motion) {
  moveTo({target_.first + elements, target_.span}, motion);
}

void AxisView::centreOn(IndexRange range) {
  panBy(centreOf(range) - target_.centre(), Motion::Glide);
}

void AxisView::frame(IndexRange range, double leastSpan) {
  const double span = clampedSpan(std::max(1.1 * static_cast<double>(range.size()), leastSpan));
  moveTo({centreOf(range) - span / 2, span}, Motion::Glide);
}

void AxisView::reveal(int64_t index) {
  const auto position = static_cast<double>(index);
  const double pastStart = position - target_.first;
  const double pastEnd = pastStart + 1 - target_.span;
  if (pastStart >= 0 && pastEnd <= 0) {
    return;
  }
  const double margin = target_.span / 8;
  if (pastStart < -margin || pastEnd > margin) {
    centreOn(IndexRange::one(index));
  } else {
    panBy(pastStart < 0 ? pastStart - margin : pastEnd + margin, Motion::Glide);
  }
}

double AxisView::clampedSpan(double span) const {
  return std::clamp(span, smallestSpan, std::max(smallestSpan, static_cast<double>(length_)));
}

void AxisView::showGlideAt(double share) {
  if (share >= 1) {
    show(target_);
    return;
  }
  // The span changes by equal factors, which looks even. The start follows the span, which keeps
  // the point that is zoomed about in its place.
  const double span = origin_.span * std::pow(target_.span / origin_.span, share);
  const double change = target_.span - origin_.span;
  const double way = std::abs(change) > 1e-6 * span ? (span - origin_.span) / change : share;
  show({std::lerp(origin_.first, target_.first, way), span});
}

void AxisView::show(AxisWindow window) {
  if (window != window_) {
    window_ = window;
    Q_EMIT changed();
  }
}

}  // namespace batchscope::widgets
