#include "widgets/packing/text_view.h"

#include <algorithm>

#include <QPainter>
#include <QScrollBar>

#include "widgets/common/axis_canvas.h"
#include "widgets/common/lane.h"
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

std::vector<PlacedLine> TextView::linesInSight() const {
  std::vector<PlacedLine> lines;
  const int gap = lineHeight() / 2;
  int top = gap;
  for (int64_t slot = scrollBar().value(); slot < state().view()->slotCount() && top < height();) {
    TextLine line = layout_->lineAround(slot);
    top += opensSpan(line) && !lines.empty() ? gap : 0;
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
  for (const PlacedLine& placed : linesInSight()) {
    paintGutter(painter, placed);
  }
}

void TextView::paintGutter(QPainter& painter, const PlacedLine& placed) const {
  const packing::Spans& spans = state().view()->spans;
  const int64_t sequence = spans.sequences[spans.at(placed.line.slots.begin)];
  const bool isTop = placed.rect.top() < lineHeight();
  const bool opens = opensSpan(placed.line);
  if (opens && !isTop) {
    painter.fillRect(lineHeight(), placed.rect.top() - lineHeight() / 4 - 1,
                     width() - 2 * lineHeight(), 1, translucent(theme().border, 0.6));
  }
  if ((opens || isTop) && sequence != packing::Spans::noSequence) {
    painter.setFont(scaledFont(font(), 0.92));
    const QString named = sequence < 10'000 ? tr("sequence %1") : QString("%1");
    paintLaneTitle(painter, {.title = (opens ? named : tr("… %1")).arg(sequence)}, placed.rect);
  }
}

}  // namespace batchscope::widgets
