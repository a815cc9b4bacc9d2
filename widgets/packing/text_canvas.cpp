#include "widgets/packing/text_canvas.h"

#include <algorithm>

#include <QMouseEvent>
#include <QScrollBar>

#include "widgets/common/axis_canvas.h"
#include "widgets/common/move.h"
#include "widgets/common/painting.h"
#include "widgets/common/pointer.h"
#include "widgets/common/theme.h"
#include "widgets/packing/packing_details.h"
#include "widgets/packing/text_painter.h"
#include "widgets/pixels/thumbnails.h"

namespace batchscope::widgets {

TextCanvas::TextCanvas(PackingState& state, QWidget* parent)
    : QWidget(parent), state_(state), scrollBar_(new QScrollBar(Qt::Vertical, this)) {
  setFocusPolicy(Qt::StrongFocus);
  setMouseTracking(true);
  setProperty(takesMovesProperty, true);
  setAttribute(Qt::WA_OpaquePaintEvent);

  const auto repaintLater = qOverload<>(&QWidget::update);
  connect(&state, &PackingState::viewChanged, this, &TextCanvas::relayOut);
  connect(&state.pictures(), &PictureStore::changed, this, repaintLater);
  connect(&state, &PackingState::seriesChanged, this, repaintLater);
  connect(&state.selection(), &SelectionModel::changed, this, &TextCanvas::revealSelection);
  connect(&state.selection(), &SelectionModel::hoverChanged, this, repaintLater);
  connect(scrollBar_, &QScrollBar::valueChanged, this, repaintLater);
}

QString TextCanvas::text() const {
  QStringList lines;
  for (const PlacedLine& placed : placedLines()) {
    lines << QString();
    for (const TextPiece& piece : placed.line.pieces) {
      lines.back() += piece.kind == TextPiece::Kind::Folded ? "[" + piece.text + "]" : piece.text;
    }
  }
  return lines.join('\n');
}

QRect TextCanvas::rectOfSlot(int64_t slot) const {
  for (const PlacedLine& placed : placedLines()) {
    for (const TextPiece& piece : placed.line.pieces) {
      if (piece.slots.contains(slot)) {
        return placed.rectOf(piece);
      }
    }
  }
  return {};
}

int TextCanvas::lineHeight() const {
  return fontMetrics().height() + 5;
}

int TextCanvas::rightEdge() const {
  return width() - rightMarginWidth(*this) - scrollBar_->sizeHint().width() - pictureMargin();
}

int TextCanvas::pictureMargin() const {
  return state_.pictures().gallery().bySlot.empty() ? 0 : std::min(14 * lineHeight(), width() / 3);
}

/// A picture stands level with its first token, or after the one before if that is in the way.
void TextCanvas::paintPictures(QPainter& painter, const std::vector<PlacedLine>& lines) const {
  constexpr int gap = 6;
  PictureStore& store = state_.pictures();
  const QRect margin(rightEdge() + gap, 0, pictureMargin() - gap, height());
  const int tall = 7 * lineHeight() / 2;
  QRect last(margin.left(), -tall - gap, 0, tall);
  for (const PlacedLine& placed : lines) {
    for (const int64_t place : store.gallery().beginningIn(placed.line.slots)) {
      const pixels::Picture& picture = store.gallery().pictures[place];
      const QSize size = thumbnailSize(picture, tall).boundedTo(margin.size());
      QRect room(QPoint(margin.left(), std::max(placed.rect.top(), last.bottom() + gap)), size);
      if (placed.rect.top() <= last.bottom() &&
          last.right() + gap + size.width() <= margin.right()) {
        room.moveTopLeft({last.right() + gap, std::max(placed.rect.top(), last.top())});
      }
      if (room.top() > height()) {
        return;
      }
      const QRect painted = paintThumbnail(painter, room, store, {place});
      if (!picture.slots.clippedTo(state_.slotsOf(state_.selection().current())).empty()) {
        paintOutline(painter, painted.adjusted(-2, -2, 2, 2), theme().text, 2);
      }
      last = room;
    }
  }
}

bool TextCanvas::showsSlot(int64_t slot) const {
  const QRect place = rectOfSlot(slot);
  return !place.isEmpty() && place.bottom() <= height();
}

std::vector<PlacedLine> TextCanvas::placedLines() const {
  return state_.view() ? linesInSight() : std::vector<PlacedLine>();
}

std::optional<IndexRange> TextCanvas::slotsAt(QPoint point) const {
  for (const PlacedLine& placed : placedLines()) {
    for (const TextPiece& piece : placed.line.pieces) {
      if (placed.rectOf(piece).adjusted(0, -1, 0, 1).contains(point)) {
        return piece.slots;
      }
    }
  }
  return std::nullopt;
}

void TextCanvas::relayOut() {
  constexpr int slotsPerLine = 16;
  const int barWidth = scrollBar_->sizeHint().width();
  dragAnchor_.reset();
  scrollBar_->setRange(0, static_cast<int>(layOut()));
  scrollBar_->setSingleStep(slotsPerLine);
  scrollBar_->setPageStep(slotsPerLine * std::max(1, height() / lineHeight()));
  scrollBar_->setGeometry(width() - barWidth, 0, barWidth, height());
  update();
}

void TextCanvas::revealSelection() {
  update();
  const IndexRange selected = state_.slotsOf(state_.selection().current());
  if (isVisible() && !selected.empty() && !dragAnchor_) {
    bringIntoSight(selected);
  }
}

void TextCanvas::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), theme().canvas);
  paintFocusEdge(painter, *this);
  if (!state_.view()) {
    return;
  }
  paintSurroundings(painter);
  const TextPainter textPainter(painter, state_, font());
  const IndexRange selected = state_.slotsOf(state_.selection().current());
  const IndexRange hovered = state_.slotsOf(state_.selection().hovered());

  const std::vector<PlacedLine> lines = placedLines();
  paintPictures(painter, lines);
  for (const PlacedLine& placed : lines) {
    QRect selectedPart;
    QRect hoveredPart;
    for (const TextPiece& piece : placed.line.pieces) {
      textPainter.paint(placed.rectOf(piece), piece);
      selectedPart |= piece.slots.clippedTo(selected).empty() ? QRect() : placed.rectOf(piece);
      hoveredPart |= piece.slots.clippedTo(hovered).empty() ? QRect() : placed.rectOf(piece);
    }
    painter.fillRect(hoveredPart, translucent(theme().text, 0.14));
    if (!selectedPart.isEmpty()) {
      paintOutline(painter, selectedPart.adjusted(-1, -1, 1, 1), theme().text, 1.5);
    }
  }
}

QString TextCanvas::toolTipAt(QPoint point) const {
  const std::optional<IndexRange> slots = slotsAt(point);
  return slots ? detailsOf(*state_.view(), state_.tokenizer(), {Space::Slots, *slots}).text()
               : QString();
}

bool TextCanvas::event(QEvent* event) {
  if (event->type() == QEvent::FontChange) {
    relayOut();
  }
  const auto tipAt = [this](QPoint point) { return state_.view() ? toolTipAt(point) : QString(); };
  return answerToolTip(*this, *event, tipAt) || QWidget::event(event);
}

void TextCanvas::resizeEvent(QResizeEvent* /*event*/) {
  relayOut();
}

void TextCanvas::showEvent(QShowEvent* /*event*/) {
  revealSelection();
}

void TextCanvas::mousePressEvent(QMouseEvent* event) {
  if (event->button() == Qt::LeftButton) {
    dragAnchor_ = slotsAt(event->pos());
    state_.selection().select({Space::Slots, dragAnchor_.value_or(IndexRange())});
  }
}

void TextCanvas::mouseMoveEvent(QMouseEvent* event) {
  const std::optional<IndexRange> slots = slotsAt(event->pos());
  state_.selection().hover({Space::Slots, slots.value_or(IndexRange())});
  if (dragAnchor_ && slots) {
    state_.selection().adjust(
        {Space::Slots,
         {std::min(dragAnchor_->begin, slots->begin), std::max(dragAnchor_->end, slots->end)}});
  }
}

void TextCanvas::mouseReleaseEvent(QMouseEvent* /*event*/) {
  dragAnchor_.reset();
}

void TextCanvas::mouseDoubleClickEvent(QMouseEvent* event) {
  if (const std::optional<IndexRange> slots = slotsAt(event->pos())) {
    state_.selection().select({Space::Slots, state_.view()->spans.around(slots->begin)});
  }
}

void TextCanvas::wheelEvent(QWheelEvent* event) {
  // A touchpad sends small parts of a notch, which must not round to nothing.
  unscrolledLines_ -= 3.0 * notchesOf(*event).y();
  const int lines = static_cast<int>(unscrolledLines_);
  unscrolledLines_ -= lines;
  if (state_.view()) {
    scrollByLines(lines);
  }
}

void TextCanvas::keyPressEvent(QKeyEvent* event) {
  const int page = std::max(1, height() / lineHeight() * 3 / 4);
  if (state_.view() && (event->key() == Qt::Key_PageDown || event->key() == Qt::Key_PageUp)) {
    scrollByLines(event->key() == Qt::Key_PageDown ? page : -page);
  } else {
    QWidget::keyPressEvent(event);
  }
}

void TextCanvas::leaveEvent(QEvent* /*event*/) {
  state_.selection().hover({});
}

}  // namespace batchscope::widgets
