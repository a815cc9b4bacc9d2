#include "widgets/positions/space_view.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <QMouseEvent>
#include <QPainter>

#include "engine/core/text.h"
#include "engine/positions/walk.h"
#include "widgets/common/move.h"
#include "widgets/common/painting.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/pointer.h"
#include "widgets/common/theme.h"
#include "widgets/positions/positions_details.h"

namespace batchscope::widgets {
namespace {

constexpr double quarterTurn = std::numbers::pi / 2;
constexpr double cornerYaw = 0.95;
constexpr double cornerPitch = 0.3;
constexpr unsigned boxCorners = 8;

/// A corner's bit for an axis says whether it is at that axis's far end.
unsigned bitOf(int axis) {
  return 1U << static_cast<unsigned>(axis);
}

void paintCentred(QPainter& painter, QPointF middle, const QString& text) {
  painter.drawText(QRectF(middle - QPointF(100, 20), QSizeF(200, 40)), Qt::AlignCenter, text);
}

}  // namespace

SpaceView::SpaceView(PositionsState& state, QWidget* parent)
    : QWidget(parent), state_(state), camera_{cornerYaw, cornerPitch} {
  setAccessibleName(tr("Tokens in 3D"));
  setAccessibleDescription(tr("The arrow keys select tokens, which the Details panel spells out."));
  setFocusPolicy(Qt::StrongFocus);
  setProperty(takesMovesProperty, true);
  setAttribute(Qt::WA_OpaquePaintEvent);
  connect(&state, &PositionsState::viewChanged, this, &SpaceView::remake);
  connect(&state.selection(), &SelectionModel::changed, this, &SpaceView::followSelection);
}

void SpaceView::snapTo(std::optional<int> axis) {
  snappedTo_ = axis;
  camera_.yaw = axis ? 0 : cornerYaw;
  camera_.pitch = axis ? 0 : cornerPitch;
  if (axis == 1) {
    camera_.pitch = quarterTurn;
  } else if (axis == 2) {
    camera_.yaw = quarterTurn;
  }
  fit();
}

void SpaceView::snapToNext() {
  const int next = snappedTo_.value_or(-1) + 1;
  snapTo(next < 3 ? std::optional(next) : std::nullopt);
}

void SpaceView::setIsolating(bool isolating) {
  isolating_ = isolating;
  remake();
}

void SpaceView::zoomAbout(QPointF point, double factor) {
  constexpr double leastScale = 1e-30;
  constexpr double mostScale = 200;
  const double scale = std::clamp(camera_.scale * factor, leastScale, mostScale);
  camera_.origin = point + (camera_.origin - point) * (scale / camera_.scale);
  camera_.scale = scale;
  redraw();
}

void SpaceView::turnBy(QPointF pixels) {
  constexpr double radiansPerPixel = 0.008;
  camera_.yaw -= pixels.x() * radiansPerPixel;
  camera_.pitch =
      std::clamp(camera_.pitch + pixels.y() * radiansPerPixel, -quarterTurn, quarterTurn);
  redraw();
}

QPoint SpaceView::pointOfToken(int64_t token) const {
  return Camera::Projector(camera_)(state_.view()->shown.positions[token]).point.toPoint();
}

QSize SpaceView::minimumSizeHint() const {
  return QSize(12, 9) * fontMetrics().height();
}

IndexRange SpaceView::segmentsToShow() const {
  if (!state_.view()) {
    return {};
  }
  const int64_t current = state_.currentSegment();
  return isolating_
             ? IndexRange::one(current)
             : state_.prompt().sequences[state_.prompt().segments[current].sequence].segments;
}

void SpaceView::remake() {
  segments_ = segmentsToShow();
  cloud_ = segments_.empty() ? PointCloud() : cloudOf(*state_.view(), segments_);
  fit();
}

void SpaceView::followSelection() {
  if (segmentsToShow() != segments_) {
    remake();
  }
  update();
}

void SpaceView::fit() {
  constexpr double mostFittedScale = 48;
  const positions::Position& least = cloud_.least;
  const positions::Position& most = cloud_.most;
  camera_.centre = {(least.t + most.t) / 2, (least.h + most.h) / 2, (least.w + most.w) / 2};
  camera_.scale = 1;
  camera_.origin = {};
  QPolygonF corners;
  for (unsigned corner = 0; corner < boxCorners; ++corner) {
    corners << Camera::Projector(camera_)(cornerOf(corner)).point;
  }
  const int line = fontMetrics().height();
  const QRectF room = QRectF(rect()).adjusted(3 * line, 1.5 * line, -3 * line, -2.5 * line);
  const QSizeF needed = corners.boundingRect().size().expandedTo({1, 1});
  camera_.scale = std::min({std::max(room.width(), 1.0) / needed.width(),
                            std::max(room.height(), 1.0) / needed.height(), mostFittedScale});
  camera_.origin = room.center();
  redraw();
}

void SpaceView::redraw() {
  picture_.image = {};
  update();
}

const CloudPicture& SpaceView::picture() {
  if (picture_.image.isNull()) {
    picture_ = pictureOf(cloud_, camera_, size(), devicePixelRatioF());
  }
  return picture_;
}

std::optional<int64_t> SpaceView::tokenAt(QPoint point) {
  const int32_t found = picture().pointNear(point);
  return found < 0 ? std::nullopt : std::optional(cloud_.points[found].token);
}

positions::Position SpaceView::cornerOf(unsigned corner) const {
  const auto on = [&](int axis) {
    return ((corner & bitOf(axis)) != 0 ? cloud_.most : cloud_.least).on(axis);
  };
  return {on(0), on(1), on(2)};
}

void SpaceView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), theme().canvas);
  if (cloud_.points.empty()) {
    return;
  }
  paintFocusEdge(painter, *this);
  painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
  painter.setFont(scaledFont(font(), 0.92));
  paintBox(painter);
  painter.drawImage(rect(), picture().image);
  for (int axis = 0; axis < 3; ++axis) {
    paintAxis(painter, axis);
  }
  paintSelection(painter);
  painter.setPen(theme().mutedText);
  const int line = fontMetrics().height();
  painter.drawText(rect().adjusted(line, 0, 0, -2), Qt::AlignBottom, caption());
}

void SpaceView::paintBox(QPainter& painter) const {
  const Camera::Projector project(camera_);
  painter.setPen(QPen(theme().border, 1));
  for (unsigned corner = 0; corner < boxCorners; ++corner) {
    for (int axis = 0; axis < 3; ++axis) {
      if ((corner & bitOf(axis)) == 0) {
        painter.drawLine(project(cornerOf(corner)).point,
                         project(cornerOf(corner | bitOf(axis))).point);
      }
    }
  }
}

/// Paints an axis along the leftmost edge of the box that runs in its direction. If the axis is
/// nearer to level on screen, it takes the lowest edge.
void SpaceView::paintAxis(QPainter& painter, int axis) const {
  const Camera::Projector project(camera_);
  const int line = fontMetrics().height();
  const auto edgeFrom = [&](unsigned corner) {
    return QLineF(project(cornerOf(corner & ~bitOf(axis))).point,
                  project(cornerOf(corner | bitOf(axis))).point);
  };
  QLineF edge = edgeFrom(0);
  if (edge.length() < 2 * line) {
    return;
  }
  QPointF outwards(-edge.dy() / edge.length(), edge.dx() / edge.length());
  const bool isUpright = std::abs(edge.dy()) > 2 * std::abs(edge.dx());
  if (isUpright ? outwards.x() > 0 : outwards.y() < 0) {
    outwards = -outwards;
  }
  for (unsigned corner = 1; corner < boxCorners; ++corner) {
    if (QPointF::dotProduct(edgeFrom(corner).p1() - edge.p1(), outwards) > 0) {
      edge = edgeFrom(corner);
    }
  }

  const QPointF aside = outwards * line * (isUpright ? 1.4 : 1);
  const double inset = 0.7 * line / edge.length();
  painter.setPen(QPen(colourOfAxis(axis), 1.5));
  painter.drawLine(edge);
  painter.setPen(theme().mutedText);
  paintCentred(painter, edge.pointAt(inset) + aside,
               QString::number(cloud_.least.on(axis), 'g', 10));
  paintCentred(painter, edge.pointAt(1 - inset) + aside,
               QString::number(cloud_.most.on(axis), 'g', 10));
  painter.save();
  painter.setFont(scaledFont(font(), 1.1, QFont::DemiBold));
  painter.setPen(theme().text);
  paintCentred(painter, edge.center() + aside, nameOfAxis(axis));
  painter.restore();
}

void SpaceView::paintSelection(QPainter& painter) const {
  const IndexRange tokens = state_.selectedTokens();
  if (tokens.size() != 1) {
    return;
  }
  const positions::PositionsView& view = *state_.view();
  const Camera::Projector project(camera_);
  const QPointF middle = project(view.shown.positions[tokens.begin]).point;
  if (!QRectF(rect()).contains(middle)) {
    return;
  }
  const double radius = std::clamp(0.36 * camera_.scale, 2.0, 11.0) + 3;
  painter.setBrush(Qt::NoBrush);
  if (view.differsAt(tokens.begin)) {
    painter.setPen(QPen(theme().text, 1, Qt::DashLine));
    painter.drawLine(middle, project(view.against.positions[tokens.begin]).point);
  }
  for (const auto& [colour, width] : {std::pair{theme().canvas, 4.0}, {theme().text, 2.0}}) {
    painter.setPen(QPen(colour, width));
    painter.drawEllipse(middle, radius, radius);
  }
  const QString text = shown(positionText(view.shown.positions[tokens.begin]));
  QRectF label(QPointF(), painter.fontMetrics().size(0, text) + QSizeF(8, 2));
  label.moveBottomLeft(
      {std::min(middle.x() + radius, width() - label.width()), middle.y() - radius});
  painter.fillRect(label, translucent(theme().canvas, 0.88));
  painter.drawText(label, Qt::AlignCenter, text);
}

QString SpaceView::caption() const {
  const positions::Segment& first = state_.prompt().segments[segments_.begin];
  QString text = isolating_ ? shown(captionOf(first)) : tr("sequence %1").arg(first.sequence);
  if (cloud_.isThinned) {
    text += tr(" · thinned to %1").arg(shown(counted(std::ssize(cloud_.points), "point")));
  }
  if (!cloud_.points.empty() && cloud_.points.back().isGhost) {
    text += tr(" · pale: where %1 has them").arg(shown(state_.view()->against.name));
  }
  return text;
}

bool SpaceView::event(QEvent* event) {
  if (event->type() == QEvent::PaletteChange) {
    remake();
  }
  const auto tipAt = [this](QPoint point) {
    const std::optional<int64_t> token = tokenAt(point);
    return token ? detailsOf(*state_.view(), state_.tokenizer(), IndexRange::one(*token)).text()
                 : QString();
  };
  return answerToolTip(*this, *event, tipAt) || QWidget::event(event);
}

void SpaceView::resizeEvent(QResizeEvent* /*event*/) {
  fit();
}

void SpaceView::mousePressEvent(QMouseEvent* event) {
  pressPoint_ = event->position();
  lastPoint_ = pressPoint_;
  dragging_ = false;
}

void SpaceView::mouseMoveEvent(QMouseEvent* event) {
  dragging_ = dragging_ || isDrag(pressPoint_, event->position());
  if (!dragging_) {
    return;
  }
  const QPointF moved = event->position() - std::exchange(lastPoint_, event->position());
  if (event->modifiers().testFlag(Qt::ShiftModifier) ||
      !event->buttons().testFlag(Qt::LeftButton)) {
    camera_.origin += moved;
    redraw();
  } else {
    turnBy(moved);
  }
}

void SpaceView::mouseReleaseEvent(QMouseEvent* event) {
  if (const std::optional<int64_t> token = tokenAt(event->pos());
      token && !dragging_ && event->button() == Qt::LeftButton) {
    state_.select(IndexRange::one(*token));
  }
}

void SpaceView::wheelEvent(QWheelEvent* event) {
  zoomAbout(event->position(), std::pow(1.3, notchesOf(*event).y()));
}

}  // namespace batchscope::widgets
