#include "widgets/bev/map_painter.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <QPainterPath>

#include "widgets/common/painting.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {
namespace {

constexpr QRgb haloColour = 0x14161a;

QString nameOfGridAxis(QPoint direction) {
  return (direction.x() + direction.y() < 0 ? QString(QChar(0x2212)) : QString()) +
         (direction.x() != 0 ? 'x' : 'y');
}

QPainterPath pathOfRect(const QRectF& rect) {
  QPainterPath path;
  path.addRect(rect);
  return path;
}

QRectF atLeast(const QRectF& rect, double size) {
  const double across = std::max(0.0, size - rect.width()) / 2;
  const double down = std::max(0.0, size - rect.height()) / 2;
  return rect.adjusted(-across, -down, across, down);
}

/// Returns the value to show for cells that share a pixel: a NaN if there is one, or else the
/// largest in magnitude. Returns nothing if all of them are empty.
std::optional<float> mostTellingIn(const QRect& block, int64_t rowLength,
                                   const HostArray<float>& values, const HostArray<float>& points,
                                   bool showsStrays) {
  std::optional<float> telling;
  for (int y = block.top(); y <= block.bottom(); ++y) {
    for (int x = block.left(); x <= block.right(); ++x) {
      const float value = values[y * rowLength + x];
      const bool isEmpty = points[y * rowLength + x] == 0 && (value == 0 || !showsStrays);
      if (!isEmpty && (!telling || std::isnan(value) || std::abs(value) > std::abs(*telling))) {
        telling = value;
      }
    }
  }
  return telling;
}

/// Paints a cell's value with as many digits as fit.
void paintCellNumber(QPainter& painter, const QRect& cell, float value, const QColor& ink) {
  paintOutline(painter, cell, translucent(ink, 0.08), 1);
  for (const QString& text : {shortNumber(value), QString::number(value, 'g', 1),
                              QString(std::abs(value) < 0.01 ? "≈0" : "…")}) {
    if (paintTextIfFits(painter, cell.adjusted(2, 0, -2, 0), text, ink)) {
      break;
    }
  }
}

std::array<QPen, 2> haloPens(const QColor& colour, double width) {
  return {QPen(translucent(haloColour, 0.55 * colour.alphaF()), width + 1.6), QPen(colour, width)};
}

/// Draws each edge by itself, since Qt smooths long single lines several times faster than a path.
void outlineWithHalo(QPainter& painter, const QPolygonF& corners, const QColor& colour,
                     double width) {
  for (const QPen& pen : haloPens(colour, width)) {
    painter.setPen(pen);
    for (qsizetype corner = 0; corner < corners.size(); ++corner) {
      painter.drawLine(corners[corner], corners[(corner + 1) % corners.size()]);
    }
  }
}

}  // namespace

QBrush emptyCellBrush() {
  // Near white, the many empty cells far from the car would outshine what is pooled.
  const QColor ground = theme().dark ? QColor(0x50555e) : QColor(0xa9afb9);
  return hatched(mixed(Qt::white, ground, theme().dark ? 0.16 : 0.3), ground);
}

void strokeWithHalo(QPainter& painter, const QPainterPath& path, const QColor& colour,
                    double width) {
  for (const QPen& pen : haloPens(colour, width)) {
    painter.strokePath(path, pen);
  }
}

MapPainter::MapPainter(QPainter& painter, const BevState& state, const QRect& room)
    : painter_(painter),
      state_(state),
      map_(state.viewport().frame()),
      toScreen_(state.viewport().toScreen(room)),
      frame_((atLeast(toScreen_.mapRect(QRectF({}, map_.cells)), 1) & room).toRect()) {
  const int extra =
      std::max(0, std::min(24 * painter.fontMetrics().height(), room.width()) - frame_.width()) / 2;
  captioned_ = frame_.adjusted(-extra, 0, extra, 0);
}

QRect MapPainter::visibleCells() const {
  return (toScreen_.inverted().mapRect(QRectF(frame_)) & QRectF({}, map_.cells)).toAlignedRect();
}

QRectF MapPainter::rectOf(int64_t place) const {
  const bev::GridPlace at = state_.grid().placeOf(place);
  return toScreen_.mapRect(QRectF(static_cast<double>(at.x), static_cast<double>(at.y), 1, 1));
}

/// Qt's rasteriser cannot take very distant coordinates, such as those of a pose in world units, so
/// these are pulled in.
QPointF MapPainter::pointOf(const bev::Vector3& place) const {
  constexpr double farthest = 1e6;
  const QPointF point = toScreen_.map(map_.cellsOf(place));
  return point / std::max(1.0, point.manhattanLength() / farthest);
}

void MapPainter::paintCells(const ColouredLayer& colours) const {
  const QRect cells = visibleCells();
  const QRectF pixel = toScreen_.inverted().mapRect(QRectF(0, 0, 1, 1));
  const QSize block(qCeil(pixel.width()), qCeil(pixel.height()));
  QImage image((cells.width() - 1) / block.width() + 1, (cells.height() - 1) / block.height() + 1,
               QImage::Format_ARGB32_Premultiplied);
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      const QRect shared(cells.topLeft() + QPoint(x * block.width(), y * block.height()), block);
      const std::optional<float> value = mostTellingIn(
          shared & cells, state_.grid().x, colours.layer->values, state_.pictures().pointsOfPlaces,
          colours.kind != ColouredLayer::Kind::Cameras);
      image.setPixel(x, y, value ? colours.colourOf(*value) : 0);
    }
  }
  const QRectF covered(cells.topLeft(), QSizeF(1.0 * image.width() * block.width(),
                                               1.0 * image.height() * block.height()));
  painter_.fillRect(frame_, emptyCellBrush());
  // The image is turned while it is still small, so that drawing it needs only scaling.
  if (!state_.viewport().isInArrayOrder()) {
    const QPoint ahead = map_.forward;
    image = ahead.x() != 0
                ? image.transformed(QTransform().rotate(90)).mirrored(ahead.x() < 0, ahead.x() > 0)
                : image.mirrored(ahead.y() < 0, ahead.y() > 0);
  }
  painter_.drawImage(toScreen_.mapRect(covered), image);
  paintValues(colours);
}

void MapPainter::paintValues(const ColouredLayer& colours) const {
  const QRectF one = rectOf(0);
  const bool fitsNumbers =
      std::min(one.width(), 2 * one.height()) >= painter_.fontMetrics().horizontalAdvance("0.000");
  const bool fitsGlyphs = std::min(one.width(), one.height()) >= painter_.fontMetrics().ascent();
  const bool marksNonFinite = fitsGlyphs && colours.layer->nonFinite > 0;
  if (!fitsNumbers && !marksNonFinite) {
    return;
  }
  const QRect cells = visibleCells();
  for (int y = cells.top(); y <= cells.bottom(); ++y) {
    for (int x = cells.left(); x <= cells.right(); ++x) {
      const int64_t place = y * state_.grid().x + x;
      const float value = colours.layer->values[place];
      const QRect rect = rectOf(place).toRect();
      if (!std::isfinite(value)) {
        painter_.setPen(inkOn(colours.colourOf(value)));
        painter_.drawText(rect, Qt::AlignCenter | Qt::TextDontClip, nonFiniteGlyphOf(value));
      } else if (fitsNumbers && state_.pictures().pointsOfPlaces[place] > 0) {
        paintCellNumber(painter_, rect, value, inkOn(colours.colourOf(value)));
      }
    }
  }
}

void MapPainter::paintAxes(bool withTitles) const {
  paintAxis(Qt::Horizontal);
  paintAxis(Qt::Vertical);
  paintOutline(painter_, frame_.adjusted(-1, -1, 1, 1), theme().border, 1);
  if (!withTitles) {
    return;
  }
  const int line = painter_.fontMetrics().height();
  const bool isRaw = state_.viewport().isInArrayOrder();
  const QString unit = map_.isInMetres ? QObject::tr("m") : QObject::tr("cells");
  painter_.setPen(theme().text);
  painter_.drawText(
      QRect(captioned_.left(), frame_.top() - line - 3, 20 * line, line), Qt::AlignLeft,
      isRaw ? QObject::tr("↓ y index")
            : QObject::tr("↑ forward: %1, in %2").arg(nameOfGridAxis(map_.forward), unit));
  painter_.drawText(
      QRect(captioned_.left(), frame_.bottom() + line + 7, 20 * line, line), Qt::AlignLeft,
      isRaw ? QObject::tr("→ x index")
            : QObject::tr("← left: %1, in %2").arg(nameOfGridAxis(map_.left()), unit));
}

void MapPainter::paintAxis(Qt::Orientation orientation) const {
  const bool isAcross = orientation == Qt::Horizontal;
  const bool isRaw = state_.viewport().isInArrayOrder();
  const auto numberAt = [&](const QPointF& point) {
    const QPointF cells = toScreen_.inverted().map(point);
    const QPointF place = isRaw ? cells : map_.metresOf(cells);
    return isAcross == (isRaw || map_.forward.x() == 0) ? place.x() : place.y();
  };
  const QRectF frame(frame_);
  const double first = numberAt(frame.topLeft());
  const double last = numberAt(frame.bottomRight());
  const double length = isAcross ? frame.width() : frame.height();
  const int line = painter_.fontMetrics().height();
  const bool countsCells = isRaw || !map_.isInMetres;
  const double step =
      roundStep(std::max(std::abs(last - first) * 2.8 * line / length, countsCells ? 1.0 : 0.0));
  // The frame is rounded to whole pixels, which must not cost it the ticks at its ends.
  const double slack = std::abs(last - first) / length;
  const double lowest = std::ceil((std::min(first, last) - slack) / step);
  painter_.setPen(theme().mutedText);
  for (int tick = 0; tick < length && (lowest + tick) * step <= std::max(first, last) + slack;
       ++tick) {
    const double number = (lowest + tick) * step;
    const int at = qRound((number - first) / (last - first) * length);
    const QString text = QString::number(number + 0.0, 'g', 7).replace('-', QChar(0x2212));
    if (isAcross) {
      painter_.fillRect(frame_.left() + at, frame_.bottom() + 1, 1, 4, theme().border);
      painter_.drawText(QRect(frame_.left() + at - 3 * line, frame_.bottom() + 5, 6 * line, line),
                        Qt::AlignCenter, text);
    } else {
      painter_.fillRect(frame_.left() - 4, frame_.top() + at, 4, 1, theme().border);
      painter_.drawText(
          QRect(frame_.left() - 6 * line - 6, frame_.top() + at - line / 2, 6 * line, line),
          Qt::AlignRight, text);
    }
  }
}

void MapPainter::paintWedges() const {
  const bev::Frustum& frustum = state_.frustum();
  std::vector<std::pair<int64_t, QLineF>> headings;
  for (int64_t camera = 0; state_.view().rig && camera < frustum.cameras; ++camera) {
    const int64_t image = state_.choice().sample * frustum.cameras + camera;
    const bev::Wedge& wedge = state_.view().wedges[image];
    if (!wedge.isFinite() || !state_.choice().isOn(camera)) {
      continue;
    }
    QPolygonF corners;
    for (const bev::Vector3& corner : wedge.corners) {
      corners << pointOf(corner);
    }
    QPainterPath path;
    path.addPolygon(corners);
    const bool isSelected = state_.focus().pixels.size() > 1 &&
                            state_.focus().pixels.begin / frustum.pixelsPerImage() == image;
    // The outline covers the fill's rim, which would be slow to smooth.
    painter_.setRenderHint(QPainter::Antialiasing, false);
    painter_.fillPath(path, translucent(cameraColour(camera), isSelected ? 0.3 : 0.07));
    painter_.setRenderHint(QPainter::Antialiasing);
    outlineWithHalo(painter_, corners, cameraColour(camera), isSelected ? 2.8 : 1.5);
    headings.emplace_back(camera, QLineF(pointOf(wedge.position), (corners[1] + corners[2]) / 2));
  }
  QRegion taken;
  for (const auto& [camera, heading] : headings) {
    paintName(camera, heading, taken);
  }
}

/// Paints a camera's name as far out along its heading as is in sight and free of other names.
void MapPainter::paintName(int64_t camera, const QLineF& heading, QRegion& taken) const {
  constexpr int steps = 100;
  const bool isRoomy = frame_.width() > 20 * painter_.fontMetrics().height();
  const QString name = isRoomy ? cameraName(state_, camera) : QString::number(camera);
  QRectF badge(0, 0, painter_.fontMetrics().horizontalAdvance(name) + 12,
               painter_.fontMetrics().height() + 2);
  for (int step = steps * 9 / 10; step > 0; --step) {
    badge.moveCenter(heading.pointAt(1.0 * step / steps));
    if (QRectF(frame_).adjusted(4, 4, -4, -4).contains(badge) &&
        !taken.intersects(badge.toAlignedRect())) {
      taken += badge.toAlignedRect();
      painter_.setPen(QPen(translucent(haloColour, 0.5), 1));
      painter_.setBrush(cameraColour(camera));
      painter_.drawRoundedRect(badge, 4, 4);
      painter_.setPen(Qt::black);
      painter_.drawText(badge, Qt::AlignCenter, name);
      return;
    }
  }
}

void MapPainter::paintScene() const {
  const bev::Scene& scene = *state_.pictures().scene;
  if (!map_.isInMetres) {
    return;
  }
  QPolygonF dots;
  for (int64_t first = 0; first < scene.points.size(); first += scene.pointWidth) {
    if (const QPointF point =
            toScreen_.map(map_.cellsOf({scene.points[first], scene.points[first + 1]}));
        std::isfinite(point.manhattanLength()) && QRectF(frame_).contains(point)) {
      dots << point;
    }
  }
  painter_.setRenderHint(QPainter::Antialiasing, false);
  painter_.setPen(QPen(translucent(Qt::white, 0.55), rectOf(0).width() > 12 ? 2 : 0));
  painter_.drawPoints(dots);
  painter_.setRenderHint(QPainter::Antialiasing);
  for (const bev::BoxCorners& box : scene.boxes) {
    const QPolygonF corners({pointOf(box[0]), pointOf(box[1]), pointOf(box[2]), pointOf(box[3])});
    outlineWithHalo(painter_, corners, boxColour, 1.3);
    painter_.drawLine((corners[0] + corners[2]) / 2, (corners[0] + corners[1]) / 2);
  }
}

void MapPainter::paintCar() const {
  if (!map_.isInMetres) {
    return;
  }
  // bda turns the car with its cameras.
  const int64_t image = state_.choice().sample * state_.frustum().cameras;
  const bev::Camera any = state_.view().rig && state_.view().wedges[image].isFinite()
                              ? state_.view().rig->cameras[image]
                              : bev::Camera();
  // It is drawn to scale, but never too small to see which way it points.
  const double metre = QLineF(pointOf({}), pointOf({1, 0, 0})).length();
  const double size = std::clamp(5.5 / metre, 1.0, 1e6);
  const auto shapeOf = [&](std::initializer_list<QPointF> metres) {
    QPolygonF shape;
    for (const QPointF& point : metres) {
      const QPointF at =
          size * (point.x() * QPointF(map_.forward) + point.y() * QPointF(map_.left()));
      shape << pointOf(any.augmentation * bev::Vector3{at.x(), at.y(), 0} + any.augmentationShift);
    }
    return shape;
  };
  painter_.setPen(QPen(QColor(haloColour), 1));
  painter_.setBrush(Qt::white);
  painter_.drawPolygon(shapeOf({{2.5, 0},
                                {2.2, 0.65},
                                {1.5, 0.95},
                                {-1.9, 0.95},
                                {-2.1, 0.7},
                                {-2.1, -0.7},
                                {-1.9, -0.95},
                                {1.5, -0.95},
                                {2.2, -0.65}}));
  painter_.setPen(Qt::NoPen);
  painter_.setBrush(QColor(haloColour));
  painter_.drawPolygon(shapeOf({{1.5, 0}, {-0.6, 0.65}, {-0.1, 0}, {-0.6, -0.65}}));
}

void MapPainter::paintMarks() const {
  const std::optional<Finding>& finding = state_.marks().finding;
  for (const int64_t cell : state_.marks().cells) {
    if (const std::optional<int64_t> place = state_.placeOfCell(cell); place && finding) {
      const QRectF rect = rectOf(*place);
      painter_.fillRect(
          atLeast(QRectF(rect.center(), QSizeF(0, 0)), std::clamp(rect.width() / 2, 3.0, 6.0)),
          theme().fillOf(finding->severity));
    }
  }
}

void MapPainter::paintFocus() const {
  const BevFocus& focus = state_.focus();
  if (focus.pixels.size() == 1 && focus.points.empty()) {
    paintRay(focus.pixels.begin);
  }
  if (const auto place =
          focus.cells.empty() ? std::nullopt : state_.placeOfCell(focus.cells.front())) {
    paintOutlineOf(*place, 2);
  }
}

void MapPainter::paintOutlineOf(int64_t place, double width) const {
  strokeWithHalo(painter_, pathOfRect(atLeast(rectOf(place), 5 + 3 * width)), Qt::white, width);
}

/// Paints a pixel's ray, with a dot for each pooled bin. A dot's area follows the bin's weight.
void MapPainter::paintRay(int64_t pixel) const {
  const bev::BevView& view = state_.view();
  const bev::Frustum& frustum = state_.frustum();
  bev::FrustumPlace place = frustum.placeOf(frustum.pointOf(pixel, frustum.bins - 1));
  if (view.rig && view.wedges[place.image].isFinite()) {
    QPainterPath line(pointOf(view.wedges[place.image].position));
    line.lineTo(pointOf(view.rig->lift(place)));
    strokeWithHalo(painter_, line, Qt::white, 1.4);
  }
  const std::vector<double> weights = view.weightsOf(pixel);
  const double peak = std::max(std::ranges::max(weights), 1e-30);
  painter_.setPen(QPen(QColor(haloColour), 1));
  painter_.setBrush(cameraColour(place.image % frustum.cameras));
  for (place.bin = 0; place.bin < frustum.bins; ++place.bin) {
    const double share = weights[place.bin] / peak;
    if (const auto at = state_.placeOfCell(view.cellOfSource(frustum.pointOf(pixel, place.bin)));
        at && (share > 0.01 || !view.rig)) {
      const double radius = 2 + 3.5 * std::sqrt(share > 0 ? std::min(share, 1.0) : 0);
      painter_.drawEllipse(rectOf(*at).center(), radius, radius);
    }
  }
}

}  // namespace batchscope::widgets
