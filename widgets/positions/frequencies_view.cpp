#include "widgets/positions/frequencies_view.h"

#include <QPainter>

#include "widgets/common/axis_canvas.h"
#include "widgets/common/lane.h"
#include "widgets/common/painting.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {

FrequenciesView::FrequenciesView(PositionsState& state, QWidget* parent) : QWidget(parent) {
  setAccessibleName(tr("The axis of each rotary frequency, the fastest first"));
  setToolTip(
      tr("Each rotary frequency turns by the position on one axis.\nFast ones tell neighbours "
         "apart, and slow ones distant tokens."));
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  connect(&state, &PositionsState::viewChanged, this, [this, &state] {
    axes_ = state.view() ? state.prompt().model.frequencyAxes() : std::string();
    setAccessibleDescription(shown(axes_));
    update();
  });
}

QSize FrequenciesView::sizeHint() const {
  return {0, 2 * fontMetrics().height() + 4};
}

void FrequenciesView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), theme().canvas);
  painter.fillRect(0, 0, width(), 1, theme().border);
  if (axes_.empty()) {
    return;
  }
  painter.setFont(scaledFont(font(), 0.92));
  const int line = fontMetrics().height();
  const QRect strip(gutterWidth(*this) + 2 * line, line / 2,
                    width() - gutterWidth(*this) - 6 * line, line + 4);
  paintLaneTitle(painter, {.title = tr("frequencies")}, strip.translated(-2 * line, 0));
  paintTextIfFits(painter,
                  QRect(strip.left() - 2 * line, strip.top(), 2 * line - 4, strip.height()),
                  tr("fast"), theme().mutedText, Qt::AlignRight | Qt::AlignVCenter);
  paintTextIfFits(painter, QRect(strip.right() + 5, strip.top(), 3 * line, strip.height()),
                  tr("slow"), theme().mutedText, Qt::AlignLeft | Qt::AlignVCenter);

  const int64_t count = std::ssize(axes_);
  painter.setFont(scaledFont(font(), 0.8));
  // Cells differ in width by a pixel, so one decision about letters holds for all of them.
  const bool hasLetters = strip.width() / count > painter.fontMetrics().horizontalAdvance('w');
  for (const Cell& cell :
       AxisScale{{0, static_cast<double>(count)}, count, strip.left(), strip.width()}.cells()) {
    const auto axis = static_cast<int>(std::string_view("thw").find(axes_[cell.range.begin]));
    const QRect place = rectOf(cell, strip);
    painter.fillRect(place.adjusted(0, 0, cell.width() > 3 ? -1 : 0, 0), colourOfAxis(axis));
    if (hasLetters) {
      painter.setPen(inkOn(colourOfAxis(axis)));
      painter.drawText(place, Qt::AlignCenter, nameOfAxis(axis));
    }
  }
}

}  // namespace batchscope::widgets
