#include "widgets/packing/text_view.h"

#include <algorithm>

#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>

#include "widgets/common/axis_canvas.h"
#include "widgets/common/lane.h"
#include "widgets/common/move.h"
#include "widgets/common/painting.h"
#include "widgets/common/pointer.h"
#include "widgets/common/theme.h"
#include "widgets/packing/packing_details.h"
#include "widgets/packing/token_styles.h"

namespace batchscope::widgets {
namespace {

using packing::SlotMark;

QColor trainedTint() {
  return mixed(theme().trained, theme().canvas, theme().dark ? 0.38 : 0.24);
}

/// Of the piece's tokens, where Trained says that a label asks for one.
uint8_t marksOfPiece(const packing::BatchView& view, const TextPiece& piece) {
  const IndexRange tokens = view.tokensOfSlots(piece.slots);
  return view.source.marks.over(tokens.begin, tokens.end).marks;
}

}  // namespace

TextView::TextView(PackingState& state, QWidget* parent)
    : QWidget(parent), state_(state), scrollBar_(new QScrollBar(Qt::Vertical, this)) {
  setAccessibleName(tr("Text"));
  setFocusPolicy(Qt::StrongFocus);
  setMouseTracking(true);
  setProperty(takesMovesProperty, true);
  setAttribute(Qt::WA_OpaquePaintEvent);

  const auto repaintLater = qOverload<>(&QWidget::update);
  connect(&state, &PackingState::viewChanged, this, &TextView::relayOut);
  connect(&state.selection(), &SelectionModel::changed, this, &TextView::revealSelection);
  connect(&state.selection(), &SelectionModel::hoverChanged, this, repaintLater);
  connect(scrollBar_, &QScrollBar::valueChanged, this, repaintLater);
}

std::vector<LegendEntry> TextView::legend() {
  return {{tr("masked"), theme().canvas}, {tr("trained"), trainedTint()}};
}

QString TextView::text() const {
  QStringList lines;
  for (const PlacedLine& placed : linesInSight()) {
    lines << QString();
    for (const TextPiece& piece : placed.line.pieces) {
      lines.back() += piece.kind == TextPiece::Kind::Folded ? "[" + piece.text + "]" : piece.text;
    }
  }
  return lines.join('\n');
}

QRect TextView::rectOfSlot(int64_t slot) const {
  for (const PlacedLine& placed : linesInSight()) {
    for (const TextPiece& piece : placed.line.pieces) {
      if (piece.slots.contains(slot)) {
        return placed.rectOf(piece);
      }
    }
  }
  return {};
}

int TextView::lineHeight() const {
  return fontMetrics().height() + 5;
}

std::vector<TextView::PlacedLine> TextView::linesInSight() const {
  std::vector<PlacedLine> lines;
  if (!layout_) {
    return lines;
  }
  const packing::BatchView& view = *state_.view();
  const int gap = lineHeight() / 2;
  int top = gap;
  for (int64_t slot = scrollBar_->value(); slot < view.slotCount() && top < height();) {
    TextLine line = layout_->lineAround(slot);
    const bool opensSpan = view.spans.around(slot).begin == line.slots.begin;
    top += opensSpan && !lines.empty() ? gap : 0;
    slot = line.slots.end;
    lines.push_back(
        {std::move(line), QRect(gutterWidth(*this), top, width(), lineHeight() - 2), opensSpan});
    top += lineHeight();
  }
  return lines;
}

std::optional<IndexRange> TextView::slotsAt(QPoint point) const {
  for (const PlacedLine& placed : linesInSight()) {
    for (const TextPiece& piece : placed.line.pieces) {
      if (placed.rectOf(piece).adjusted(0, -1, 0, 1).contains(point)) {
        return piece.slots;
      }
    }
  }
  return std::nullopt;
}

void TextView::relayOut() {
  constexpr int slotsPerLine = 16;
  const int barWidth = scrollBar_->sizeHint().width();
  const int textWidth = width() - gutterWidth(*this) - rightMarginWidth(*this) - barWidth;
  dragAnchor_.reset();
  layout_ = state_.view() ? std::make_unique<TextLayout>(*state_.view(), state_.tokenizer(), font(),
                                                         std::max(textWidth, lineHeight()))
                          : nullptr;
  scrollBar_->setRange(0, layout_ ? static_cast<int>(state_.view()->slotCount() - 1) : 0);
  scrollBar_->setSingleStep(slotsPerLine);
  scrollBar_->setPageStep(slotsPerLine * std::max(1, height() / lineHeight()));
  scrollBar_->setGeometry(width() - barWidth, 0, barWidth, height());
  update();
}

void TextView::scrollByLines(int lines) {
  if (!layout_) {
    return;
  }
  IndexRange top = layout_->lineAround(scrollBar_->value()).slots;
  for (; lines > 0 && top.end < state_.view()->slotCount(); --lines) {
    top = layout_->lineAround(top.end).slots;
  }
  for (; lines < 0 && top.begin > 0; ++lines) {
    top = layout_->lineAround(top.begin - 1).slots;
  }
  scrollBar_->setValue(static_cast<int>(top.begin));
}

void TextView::revealSelection() {
  update();
  const IndexRange selected = state_.slotsOf(state_.selection().current());
  if (!isVisible() || selected.empty() || dragAnchor_) {
    return;
  }
  if (const QRect place = rectOfSlot(selected.begin);
      place.isEmpty() || place.bottom() > height()) {
    scrollBar_->setValue(static_cast<int>(selected.begin));
    scrollByLines(-height() / lineHeight() / 3);
  }
}

void TextView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), theme().canvas);
  paintFocusEdge(painter, *this);
  const IndexRange selected = state_.slotsOf(state_.selection().current());
  const IndexRange hovered = state_.slotsOf(state_.selection().hovered());

  for (const PlacedLine& placed : linesInSight()) {
    paintGutter(painter, placed);
    QRect selectedPart;
    QRect hoveredPart;
    for (const TextPiece& piece : placed.line.pieces) {
      paintPiece(painter, placed.rectOf(piece), piece);
      selectedPart |= piece.slots.clippedTo(selected).empty() ? QRect() : placed.rectOf(piece);
      hoveredPart |= piece.slots.clippedTo(hovered).empty() ? QRect() : placed.rectOf(piece);
    }
    painter.fillRect(hoveredPart, translucent(theme().text, 0.14));
    if (!selectedPart.isEmpty()) {
      paintOutline(painter, selectedPart.adjusted(-1, -1, 1, 1), theme().text, 1.5);
    }
  }
}

void TextView::paintGutter(QPainter& painter, const PlacedLine& placed) const {
  const packing::Spans& spans = state_.view()->spans;
  const int64_t sequence = spans.sequences[spans.at(placed.line.slots.begin)];
  const bool isTop = placed.rect.top() < lineHeight();
  if (placed.opensSpan && !isTop) {
    painter.fillRect(lineHeight(), placed.rect.top() - lineHeight() / 4 - 1,
                     width() - 2 * lineHeight(), 1, translucent(theme().border, 0.6));
  }
  if ((placed.opensSpan || isTop) && sequence != packing::Spans::noSequence) {
    painter.setFont(scaledFont(font(), 0.92));
    const QString named = sequence < 10'000 ? tr("sequence %1") : QString("%1");
    paintLaneTitle(painter, {.title = (placed.opensSpan ? named : tr("… %1")).arg(sequence)},
                   placed.rect);
  }
}

void TextView::paintPiece(QPainter& painter, const QRect& rect, const TextPiece& piece) const {
  const Theme& colours = theme();
  const packing::BatchView& view = *state_.view();
  const uint8_t marks = marksOfPiece(view, piece);
  const bool trained = (marks & SlotMark::Trained) != 0;
  const bool offends = (marks & SlotMark::Offender) != 0;

  QColor fill = trained ? trainedTint() : colours.canvas;
  if (view.has(piece.slots.begin, SlotMark::Spliced)) {
    fill = mixed(colours.spliced, colours.canvas, 0.35);
  }
  fill = offends ? mixed(offenderColour(marks), colours.canvas, 0.4) : fill;
  painter.fillRect(rect, fill);
  if (piece.kind != TextPiece::Kind::Text) {
    paintOutline(painter, rect.adjusted(1, 1, -1, -1), translucent(colours.text, 0.25), 1);
  }
  // The line under trained text is a cue that needs no colour vision.
  if (trained || offends) {
    const int thickness = offends ? 3 : 1;
    painter.fillRect(rect.left(), rect.bottom() + 1 - thickness, rect.width(), thickness,
                     offends ? offenderColour(marks) : colours.trained);
  }

  painter.setFont(layout_->fontOf(piece.kind));
  painter.setPen(trained || offends || view.labels.empty() ? colours.text : colours.mutedText);
  const Qt::Alignment side = piece.kind == TextPiece::Kind::Text ? Qt::AlignLeft : Qt::AlignHCenter;
  painter.drawText(rect, static_cast<int>(side | Qt::AlignVCenter) | Qt::TextDontClip, piece.text);
}

bool TextView::event(QEvent* event) {
  if (event->type() == QEvent::FontChange) {
    relayOut();
  }
  const auto tipAt = [this](QPoint point) {
    const std::optional<IndexRange> slots = slotsAt(point);
    return slots ? detailsOf(*state_.view(), state_.tokenizer(), {Space::Slots, *slots}).text()
                 : QString();
  };
  return answerToolTip(*this, *event, tipAt) || QWidget::event(event);
}

void TextView::resizeEvent(QResizeEvent* /*event*/) {
  relayOut();
}

void TextView::showEvent(QShowEvent* /*event*/) {
  revealSelection();
}

void TextView::mousePressEvent(QMouseEvent* event) {
  if (event->button() == Qt::LeftButton) {
    dragAnchor_ = slotsAt(event->pos());
    state_.selection().select({Space::Slots, dragAnchor_.value_or(IndexRange())});
  }
}

void TextView::mouseMoveEvent(QMouseEvent* event) {
  const std::optional<IndexRange> slots = slotsAt(event->pos());
  state_.selection().hover({Space::Slots, slots.value_or(IndexRange())});
  if (dragAnchor_ && slots) {
    state_.selection().adjust(
        {Space::Slots,
         {std::min(dragAnchor_->begin, slots->begin), std::max(dragAnchor_->end, slots->end)}});
  }
}

void TextView::mouseReleaseEvent(QMouseEvent* /*event*/) {
  dragAnchor_.reset();
}

void TextView::mouseDoubleClickEvent(QMouseEvent* event) {
  if (const std::optional<IndexRange> slots = slotsAt(event->pos())) {
    state_.selection().select({Space::Slots, state_.view()->spans.around(slots->begin)});
  }
}

void TextView::wheelEvent(QWheelEvent* event) {
  // A touchpad sends small parts of a notch, which must not round to nothing.
  unscrolledLines_ -= 3.0 * notchesOf(*event).y();
  const int lines = static_cast<int>(unscrolledLines_);
  unscrolledLines_ -= lines;
  scrollByLines(lines);
}

void TextView::keyPressEvent(QKeyEvent* event) {
  const int page = std::max(1, height() / lineHeight() * 3 / 4);
  if (event->key() == Qt::Key_PageDown || event->key() == Qt::Key_PageUp) {
    scrollByLines(event->key() == Qt::Key_PageDown ? page : -page);
  } else {
    QWidget::keyPressEvent(event);
  }
}

void TextView::leaveEvent(QEvent* /*event*/) {
  state_.selection().hover({});
}

}  // namespace batchscope::widgets
