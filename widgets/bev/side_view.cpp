#include "widgets/bev/side_view.h"

#include <algorithm>
#include <cmath>

#include <QMouseEvent>
#include <QPainterPath>

#include "widgets/bev/map_painter.h"
#include "widgets/common/move.h"
#include "widgets/common/painting.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {

QColor colourOf(bev::Fate fate) {
  return std::array{theme().accent, theme().spliced, theme().padding}.at(static_cast<size_t>(fate));
}

QString nameOfFate(bev::Fate fate) {
  return std::array{QObject::tr("kept"), QObject::tr("edge"), QObject::tr("dropped")}.at(
      static_cast<size_t>(fate));
}

SideView::SideView(BevState& state, QWidget* parent) : QWidget(parent), state_(state) {
  setAccessibleName(tr("Side view"));
  setMouseTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  setProperty(takesMovesProperty, true);
  setMinimumSize(QSize(10, 8) * fontMetrics().height());
  connect(&state, &BevState::focusChanged, this, qOverload<>(&QWidget::update));
}

const bev::SidePicture* SideView::picture() const {
  if (!state_.hasResult()) {
    return nullptr;
  }
  const std::optional<bev::SidePicture>& side = state_.pictures().side;
  return side ? &*side : nullptr;
}

QRect SideView::plotRect() const {
  const int line = fontMetrics().height();
  return rect().adjusted(line * 5 / 2, line + 4, -line, -2 * line - 8);
}

QPointF SideView::pointOf(double range, double height) const {
  const bev::SidePlane& plane = picture()->plane;
  const QRectF plot = plotRect();
  return {plot.left() + plot.width() * range / plane.farthest,
          plot.bottom() - plot.height() * (height - plane.lowest) / (plane.highest - plane.lowest)};
}

std::array<double, 2> SideView::bounds() const {
  const bev::Bound& z = state_.view().input.bounds[2];
  return {z.low(), z.low() + z.step() * z.cellCount()};
}

std::optional<size_t> SideView::boundAt(QPointF point) const {
  for (size_t bound = 0; picture() != nullptr && bound < 2; ++bound) {
    if (std::abs(point.y() - pointOf(0, bounds().at(bound)).y()) <= 6) {
      return bound;
    }
  }
  return std::nullopt;
}

void SideView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  if (picture() == nullptr) {
    if (state_.hasResult() && !state_.view().rig) {
      painter.setPen(theme().mutedText);
      painter.drawText(
          plotRect(), Qt::AlignCenter | Qt::TextWordWrap,
          tr("The side view needs the cameras' calibration, the four bounds and the input size."));
    }
    return;
  }
  paintFocusEdge(painter, *this);
  painter.setFont(scaledFont(font(), 0.92));
  paintAxes(painter);
  painter.setClipRect(plotRect());
  paintPoints(painter);
  painter.setRenderHint(QPainter::Antialiasing);
  paintBounds(painter);
  if (state_.focus().pixels.size() == 1) {
    paintRay(painter, state_.focus().pixels.begin);
  }
}

void SideView::paintAxes(QPainter& painter) const {
  const bev::SidePlane& plane = picture()->plane;
  const QRect plot = plotRect();
  const int line = painter.fontMetrics().height();
  const QColor faint = mixed(theme().border, theme().canvas, 0.5);
  painter.setPen(theme().mutedText);
  const double across = roundStep(plane.farthest * 3 * line / plot.width());
  for (int tick = 0; tick * across <= plane.farthest; ++tick) {
    const int x = qRound(pointOf(tick * across, 0).x());
    painter.fillRect(x, plot.top(), 1, plot.height(), faint);
    painter.drawText(QRect(x - 3 * line, plot.bottom() + 4, 6 * line, line), Qt::AlignCenter,
                     shortNumber(tick * across));
  }
  const double up = roundStep((plane.highest - plane.lowest) * 2 * line / plot.height());
  const double lowest = std::ceil(plane.lowest / up);
  for (int tick = 0; tick < plot.height() && (lowest + tick) * up <= plane.highest; ++tick) {
    const int y = qRound(pointOf(0, (lowest + tick) * up).y());
    painter.fillRect(plot.left(), y, plot.width(), 1, faint);
    painter.drawText(QRect(0, y - line / 2, plot.left() - 6, line), Qt::AlignRight,
                     shortNumber((lowest + tick) * up));
  }
  painter.setPen(theme().text);
  painter.drawText(QRect(plot.left(), plot.top() - line - 3, plot.width(), line), Qt::AlignLeft,
                   tr("↑ height: z, in m"));
  painter.drawText(QRect(plot.left(), plot.bottom() + line + 5, plot.width(), line), Qt::AlignLeft,
                   tr("→ range from the car, in m"));
}

/// A bin takes the colour of the most common fate among its points. More points make it stronger.
void SideView::paintPoints(QPainter& painter) const {
  const auto& [plane, counts] = *picture();
  const double fullest = std::log1p(static_cast<double>(std::ranges::max(counts)));
  QImage image(static_cast<int>(plane.columns), static_cast<int>(plane.rows),
               QImage::Format_ARGB32_Premultiplied);
  image.fill(Qt::transparent);
  const int64_t* ofBin = counts.data();
  for (int row = image.height() - 1; row >= 0; --row) {
    auto* pixels = reinterpret_cast<QRgb*>(image.scanLine(row));
    for (int column = 0; column < image.width(); ++column, ofBin += bev::fateCount) {
      if (const int64_t* most = std::max_element(ofBin, ofBin + bev::fateCount); *most > 0) {
        const double strength = 0.5 + 0.5 * std::log1p(static_cast<double>(*most)) / fullest;
        pixels[column] = qPremultiply(
            translucent(colourOf(static_cast<bev::Fate>(most - ofBin)), strength).rgba());
      }
    }
  }
  painter.setRenderHint(QPainter::SmoothPixmapTransform);
  painter.drawImage(plotRect(), image);
}

void SideView::paintBounds(QPainter& painter) const {
  const QRectF plot = plotRect();
  const auto [low, high] = bounds();
  const auto drawLevel = [&](double height, const QPen& pen) {
    const double y = std::floor(pointOf(0, height).y()) + 0.5;
    painter.setPen(pen);
    painter.drawLine(QLineF(plot.left(), y, plot.right(), y));
    return y;
  };
  const int64_t levels = state_.grid().z;
  for (int64_t level = 1; levels <= 32 && level < levels; ++level) {
    drawLevel(std::lerp(low, high, static_cast<double>(level) / static_cast<double>(levels)),
              QPen(translucent(theme().text, 0.35), 1));
  }
  for (const double bound : {low, high}) {
    const QString text = tr("↕ z = %1").arg(shortNumber(bound));
    QRectF handle(0, 0, painter.fontMetrics().horizontalAdvance(text) + 12,
                  painter.fontMetrics().height() + 2);
    handle.moveCenter(
        {plot.left() + handle.width() / 2 + 6, drawLevel(bound, QPen(theme().text, 1))});
    painter.setBrush(theme().canvas);
    painter.drawRoundedRect(handle, 4, 4);
    painter.drawText(handle, Qt::AlignCenter, text);
  }
}

void SideView::paintRay(QPainter& painter, int64_t pixel) const {
  const bev::Frustum& frustum = state_.frustum();
  bev::FrustumPlace place = frustum.placeOf(frustum.pointOf(pixel, 0));
  QPolygonF points;
  for (; state_.view().wedges[place.image].isFinite() && place.bin < frustum.bins; ++place.bin) {
    const bev::Vector3 at = state_.view().rig->lift(place);
    points << pointOf(std::hypot(at.x, at.y), at.z);
  }
  QPainterPath path;
  path.addPolygon(points);
  strokeWithHalo(painter, path, cameraColour(place.image % frustum.cameras), 2);
}

void SideView::mousePressEvent(QMouseEvent* event) {
  if (const std::optional<size_t> bound = boundAt(event->position())) {
    drag_ = Drag{*bound, picture()->plane, bounds()};
  }
}

void SideView::mouseMoveEvent(QMouseEvent* event) {
  if (!drag_ || !state_.hasResult()) {
    setCursor(boundAt(event->position()) ? Qt::SizeVerCursor : Qt::ArrowCursor);
    return;
  }
  const QRectF plot = plotRect();
  const double step = roundStep((drag_->plane.highest - drag_->plane.lowest) / 200);
  const double height = std::lerp(drag_->plane.lowest, drag_->plane.highest,
                                  (plot.bottom() - event->position().y()) / plot.height());
  std::array<double, 2> moved = drag_->bounds;
  moved.at(drag_->bound) = std::round(height / step) * step;
  if (moved[1] - moved[0] > step / 2) {
    Q_EMIT boundsDragged(moved[0], moved[1]);
  }
}

void SideView::mouseReleaseEvent(QMouseEvent* /*event*/) {
  drag_.reset();
}

}  // namespace batchscope::widgets
