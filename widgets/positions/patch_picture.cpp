#include "widgets/positions/patch_picture.h"

#include <algorithm>
#include <cstdlib>
#include <map>

#include <QKeyEvent>
#include <QPainter>

#include "widgets/common/painting.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"
#include "widgets/positions/positions_details.h"

namespace batchscope::widgets {
namespace {

/// Returns which of `count` equal parts of [start, start + length] reach into [from, to].
IndexRange partsInSight(double start, double length, int64_t count, int from, int to) {
  const double each = length / static_cast<double>(count);
  return IndexRange{static_cast<int64_t>((from - start) / each),
                    static_cast<int64_t>((to - start) / each) + 1}
      .clippedTo({0, count});
}

}  // namespace

PatchPicture::PatchPicture(PositionsState& state, QWidget* parent)
    : PictureCanvas(parent), state_(state) {
  setObjectName("patch-picture");
  setAccessibleName(tr("The picture, with t, h and w of its patches"));
  setFocusPolicy(Qt::StrongFocus);
  setFont(scaledFont(font(), 0.82));
}

void PatchPicture::setTokens(IndexRange tokens, int64_t lines, int64_t columns) {
  tokens_ = tokens;
  lines_ = std::max<int64_t>(lines, 1);
  columns_ = std::max<int64_t>(columns, 1);
  if (const IndexRange selected = state_.selectedTokens();
      selected.size() == 1 && tokens.contains(selected.begin)) {
    reveal(placeOf(selected.begin));
  }
  update();
}

QRect PatchPicture::room() const {
  return rect().adjusted(fontMetrics().horizontalAdvance("t 00000  w") + 4,
                         fontMetrics().height() + 2, -8, -6);
}

int64_t PatchPicture::tokenAt(QPointF place) const {
  return tokens_.begin + static_cast<int64_t>(place.y() * static_cast<double>(lines_)) * columns_ +
         static_cast<int64_t>(place.x() * static_cast<double>(columns_));
}

QRectF PatchPicture::placeOf(int64_t token) const {
  const auto [line, column] = std::div(token - tokens_.begin, columns_);
  const QSizeF size(1 / static_cast<double>(columns_), 1 / static_cast<double>(lines_));
  return {QPointF(static_cast<double>(column) * size.width(),
                  static_cast<double>(line) * size.height()),
          size};
}

QRect PatchPicture::rectOf(int64_t token) const {
  const QRectF place = placeOf(token);
  return {pointOf(place.topLeft()), pointOf(place.bottomRight()) - QPoint(1, 1)};
}

/// Paints the ids of the first line and the first column at the edges, as many as there is room
/// for.
void PatchPicture::paintRulers(QPainter& painter) const {
  const QRect area = room() & pictureRect().toAlignedRect();
  const int height = fontMetrics().height();
  const HostArray<positions::Position>& ids = state_.view()->shown.positions;
  int free = area.left() - height;
  painter.setPen(colourOfAxis(2));
  for (int64_t token = tokens_.begin; token < std::min(tokens_.begin + columns_, tokens_.end);
       ++token) {
    const QString text = QString::number(ids[token].w, 'g', 8);
    const int width = fontMetrics().horizontalAdvance(text);
    if (const int left = rectOf(token).center().x() - width / 2;
        left >= free && left + width / 2 <= area.right()) {
      painter.drawText(QRect(left, area.top() - height - 1, width + 2, height), text);
      free = left + width + 6;
    }
  }
  const QRect corner(0, area.top() - height - 1, area.left() - 4, height);
  painter.drawText(corner, Qt::AlignRight, nameOfAxis(2));
  painter.setPen(colourOfAxis(0));
  painter.drawText(corner.adjusted(0, 0, -height, 0), Qt::AlignRight,
                   nameOfAxis(0) + " " + QString::number(ids[tokens_.begin].t, 'g', 8));
  free = area.top() - height / 4;
  painter.setPen(colourOfAxis(1));
  for (int64_t token = tokens_.begin; token < tokens_.end; token += columns_) {
    if (const int top = rectOf(token).center().y() - height / 2;
        top >= free && top + height / 2 <= area.bottom()) {
      const QString name = free < area.top() ? nameOfAxis(1) + " " : QString();
      painter.drawText(QRect(0, top, area.left() - 4, height), Qt::AlignRight,
                       name + QString::number(ids[token].h, 'g', 8));
      free = top + height;
    }
  }
}

void PatchPicture::paintIds(QPainter& painter, int64_t token) const {
  const QString text = patchIdsText(*state_.view(), token);
  QRect label(rectOf(token).topLeft() + QPoint(1, 1),
              QSize(fontMetrics().horizontalAdvance(text) + 4, fontMetrics().height()));
  label.moveRight(std::min(label.right(), (room() & pictureRect().toRect()).right()));
  painter.fillRect(label, QColor(0, 0, 0, 140));
  painter.setPen(Qt::white);
  painter.drawText(label, Qt::AlignCenter | Qt::TextDontClip, text);
}

void PatchPicture::paintOver(QPainter& painter) const {
  constexpr double leastCellWithLines = 5;
  paintFocusEdge(painter, *this);
  if (!state_.view() || tokens_.empty() || tokens_.end > state_.prompt().tokenCount()) {
    return;
  }
  paintRulers(painter);
  const QRectF whole = pictureRect();
  const QRect area = room() & whole.toAlignedRect();
  painter.setClipRect(area);
  const IndexRange lines =
      partsInSight(whole.top(), whole.height(), lines_, area.top(), area.bottom());
  const IndexRange columns =
      partsInSight(whole.left(), whole.width(), columns_, area.left(), area.right());
  // Ids that fill their cells would hide the picture. In that case only the rulers show them.
  const bool hasRoomForIds =
      3 * fontMetrics().horizontalAdvance(patchIdsText(*state_.view(), tokens_.end - 1)) <
      2 * rectOf(tokens_.begin).width();
  const QColor gridColour(
      255, 255, 255, whole.width() / static_cast<double>(columns_) < leastCellWithLines ? 0 : 110);
  for (int64_t column = columns.begin; column < columns.end; ++column) {
    painter.fillRect(rectOf(tokens_.begin + column).left(), area.top(), 1, area.height(),
                     gridColour);
  }
  for (int64_t line = lines.begin; line < lines.end; ++line) {
    const int64_t first = tokens_.begin + line * columns_;
    painter.fillRect(area.left(), rectOf(first).top(), area.width(), 1, gridColour);
    for (int64_t token = first + columns.begin; token < std::min(first + columns.end, tokens_.end);
         ++token) {
      if (state_.view()->differsAt(token)) {
        painter.fillRect(rectOf(token), translucent(theme().error, 0.2));
        paintOutline(painter, rectOf(token), theme().error, 1);
      }
      if (hasRoomForIds) {
        paintIds(painter, token);
      }
    }
  }
  if (const IndexRange selected = state_.selectedTokens();
      selected.size() == 1 && tokens_.contains(selected.begin)) {
    paintOutline(painter, rectOf(selected.begin).adjusted(-2, -2, 2, 2), Qt::black, 2);
    paintOutline(painter, rectOf(selected.begin), Qt::white, 2);
    paintIds(painter, selected.begin);
  }
}

QString PatchPicture::toolTipAt(QPointF place) const {
  return state_.view() && tokens_.contains(tokenAt(place))
             ? detailsOf(*state_.view(), nullptr, IndexRange::one(tokenAt(place))).text()
             : QString();
}

void PatchPicture::clickAt(QPointF place) {
  if (state_.view() && tokens_.contains(tokenAt(place))) {
    state_.select(IndexRange::one(tokenAt(place)));
  }
}

void PatchPicture::keyPressEvent(QKeyEvent* event) {
  const std::map<int, int64_t> steps{
      {Qt::Key_Left, -1}, {Qt::Key_Right, 1}, {Qt::Key_Up, -columns_}, {Qt::Key_Down, columns_}};
  const auto step = steps.find(event->key());
  if (step == steps.end() || !state_.view() || tokens_.empty()) {
    PictureCanvas::keyPressEvent(event);
    return;
  }
  const IndexRange selected = state_.selectedTokens();
  const int64_t next = !selected.empty() && tokens_.contains(selected.begin)
                           ? selected.begin + step->second
                           : tokens_.begin;
  if (tokens_.contains(next)) {
    state_.select(IndexRange::one(next));
  }
}

}  // namespace batchscope::widgets
