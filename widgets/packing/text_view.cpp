#include "widgets/packing/text_view.h"

#include <algorithm>

#include <QPainter>
#include <QScrollBar>

#include "widgets/chat/role_styles.h"
#include "widgets/common/axis_canvas.h"
#include "widgets/common/lane.h"
#include "widgets/common/painting.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {

TextView::TextView(PackingState& state, QWidget* parent) : TextCanvas(state, parent) {
  setAccessibleName(tr("Text"));
}

int64_t TextView::layOut() {
  layout_.reset();
  if (!state().view()) {
    return 0;
  }
  layout_ = std::make_unique<TextLayout>(*state().view(), state().tokenizer(), font(),
                                         std::max(rightEdge() - gutterWidth(*this), lineHeight()));
  return state().view()->slotCount() - 1;
}

bool TextView::opensSpan(const TextLine& line) const {
  return state().view()->spans.around(line.slots.begin).begin == line.slots.begin;
}

bool TextView::opensTurn(const TextLine& line) const {
  return state().view()->turns.paragraphAround(line.slots.begin).begin == line.slots.begin;
}

int TextView::gapAbove(const TextLine& line, bool isFirst) const {
  const bool isTitled = isFirst || opensSpan(line);
  if (state().view()->turns.empty()) {
    return isTitled ? lineHeight() / 2 : 0;
  }
  if (isTitled) {
    return lineHeight() + lineHeight() / 4;
  }
  return opensTurn(line) ? lineHeight() / 6 : 0;
}

std::vector<PlacedLine> TextView::linesInSight() const {
  std::vector<PlacedLine> lines;
  int top = 0;
  for (int64_t slot = scrollBar().value(); slot < state().view()->slotCount() && top < height();) {
    TextLine line = layout_->lineAround(slot);
    top += gapAbove(line, lines.empty());
    slot = line.slots.end;
    lines.push_back({std::move(line), QRect(gutterWidth(*this), top, width(), lineHeight() - 2)});
    top += lineHeight();
  }
  return lines;
}

void TextView::scrollByLines(int lines) {
  IndexRange top = layout_->lineAround(scrollBar().value()).slots;
  for (; lines > 0 && top.end < state().view()->slotCount(); --lines) {
    top = layout_->lineAround(top.end).slots;
  }
  for (; lines < 0 && top.begin > 0; ++lines) {
    top = layout_->lineAround(top.begin - 1).slots;
  }
  scrollBar().setValue(static_cast<int>(top.begin));
}

void TextView::bringIntoSight(IndexRange slots) {
  if (!showsSlot(slots.begin)) {
    scrollBar().setValue(static_cast<int>(slots.begin));
    scrollByLines(-height() / lineHeight() / 3);
  }
}

void TextView::paintSurroundings(QPainter& painter) const {
  painter.setFont(scaledFont(font(), 0.92));
  bool isTop = true;
  for (const PlacedLine& placed : linesInSight()) {
    paintSequenceTitle(painter, placed, isTop);
    if (!state().view()->turns.empty()) {
      paintRole(painter, placed, isTop);
    }
    isTop = false;
  }
}

/// In a conversation the roles take the gutter, and the title stands above them.
void TextView::paintSequenceTitle(QPainter& painter, const PlacedLine& placed, bool isTop) const {
  const packing::BatchView& view = *state().view();
  const int64_t sequence = view.spans.sequences[view.spans.at(placed.line.slots.begin)];
  const bool opens = opensSpan(placed.line);
  if (!opens && !isTop) {
    return;
  }
  const QString named =
      sequence < 10'000 || !view.turns.empty() ? tr("sequence %1") : QString("%1");
  const QString title = sequence == packing::Spans::noSequence ? "" : named.arg(sequence);
  if (!view.turns.empty()) {
    const QRect above(lineHeight() / 2, placed.rect.top() - lineHeight(), width(),
                      lineHeight() - 2);
    const QString text = opens ? title : tr("%1, continued").arg(title);
    paintTextIfFits(painter, above, text, theme().mutedText, Qt::AlignLeft | Qt::AlignVCenter);
    const int left =
        above.left() + painter.fontMetrics().horizontalAdvance(text) + lineHeight() / 2;
    painter.fillRect(left, above.center().y() + 1, rightEdge() - left, 1,
                     translucent(theme().border, 0.6));
    return;
  }
  if (!isTop) {
    painter.fillRect(lineHeight(), placed.rect.top() - lineHeight() / 4 - 1,
                     width() - 2 * lineHeight(), 1, translucent(theme().border, 0.6));
  }
  if (!title.isEmpty()) {
    paintLaneTitle(painter, {.title = opens ? title : tr("… %1").arg(sequence)}, placed.rect);
  }
}

void TextView::paintRole(QPainter& painter, const PlacedLine& placed, bool isTop) const {
  const chat::Turn* turn = state().view()->turns.turnAround(placed.line.slots.begin);
  if (turn == nullptr) {
    return;
  }
  const bool opens = opensTurn(placed.line);
  const int joint = opens ? 0 : lineHeight() - placed.rect.height();
  painter.fillRect(placed.rect.left() - lineHeight() / 3 - 1, placed.rect.top() - joint, 3,
                   placed.rect.height() + joint, colourOf(turn->role));
  if (opens || isTop) {
    paintLaneTitle(painter, {.title = titleOf(turn->role)},
                   placed.rect.translated(-lineHeight() / 5, 0));
  }
}

}  // namespace batchscope::widgets
