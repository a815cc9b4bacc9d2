#include "widgets/trtllm/beams_view.h"

#include <algorithm>

#include <QMouseEvent>
#include <QScrollBar>
#include <QToolTip>

#include "widgets/common/axis_canvas.h"
#include "widgets/common/move.h"
#include "widgets/common/painting.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"
#include "widgets/trtllm/beams_details.h"
#include "widgets/trtllm/beams_painter.h"

namespace batchscope::widgets {

BeamsView::BeamsView(BeamsState& state, QWidget* parent)
    : QAbstractScrollArea(parent),
      state_(state),
      layout_(std::make_unique<BeamsLayout>(state, font())) {
  setAccessibleName(tr("Prompts and beams"));
  setProperty(takesMovesProperty, true);
  setFrameShape(QFrame::NoFrame);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  // The scroll bar always shows. If it came and went, the lines would wrap anew, which might toggle
  // it again.
  setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
  connect(&state, &BeamsState::resolutionChanged, this, &BeamsView::layOut);
  connect(&state, &BeamsState::selectionChanged, this, &BeamsView::revealSelection);
}

void BeamsView::setPlaceholder(const QString& text) {
  placeholder_ = text;
  setAccessibleDescription(text);
  viewport()->update();
}

QRect BeamsView::rectOf(TokenPlace place) const {
  const std::optional<BeamsLayout::Box> box = layout_->boxOf(place);
  return box ? QRect(QPoint(chipArea().left() + box->left,
                            static_cast<int>(box->top - verticalScrollBar()->value())),
                     box->size)
             : QRect();
}

bool BeamsView::viewportEvent(QEvent* event) {
  if (event->type() != QEvent::ToolTip) {
    return QAbstractScrollArea::viewportEvent(event);
  }
  const auto* help = dynamic_cast<QHelpEvent*>(event);
  if (const std::optional<TokenPlace> place = placeAt(help->pos())) {
    QToolTip::showText(help->globalPos(), plainToolTip(detailsOfToken(state_, *place).text()),
                       viewport(), rectOf(*place));
  } else {
    QToolTip::hideText();
  }
  return true;
}

void BeamsView::changeEvent(QEvent* event) {
  if (event->type() == QEvent::FontChange) {
    layOut(true);
  }
  QAbstractScrollArea::changeEvent(event);
}

void BeamsView::resizeEvent(QResizeEvent* /*event*/) {
  wrap();
}

void BeamsView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(viewport());
  painter.setFont(font());
  painter.fillRect(viewport()->rect(), theme().canvas);
  if (state_.promptCount() == 0) {
    const int margin = 2 * fontMetrics().height();
    painter.setPen(theme().mutedText);
    painter.drawText(viewport()->rect().adjusted(margin, 0, -margin, 0),
                     int{Qt::AlignCenter} | Qt::TextWordWrap, placeholder_);
  }
  BeamsPainter(painter, state_, chipArea(), verticalScrollBar()->value()).paint(*layout_);
  paintFocusEdge(painter, *this);
}

void BeamsView::mousePressEvent(QMouseEvent* event) {
  if (event->button() == Qt::LeftButton) {
    state_.select(placeAt(event->pos()));
  }
}

QRect BeamsView::chipArea() const {
  return viewport()->rect().adjusted(gutterWidth(*this), 0, -rightMarginWidth(*this), 0);
}

std::optional<TokenPlace> BeamsView::placeAt(QPoint point) const {
  return layout_->placeAt(point.x() - chipArea().left(),
                          int64_t{point.y()} + verticalScrollBar()->value());
}

void BeamsView::layOut(bool keepsPlace) {
  layout_ = std::make_unique<BeamsLayout>(state_, font());
  wrap();
  if (!keepsPlace) {
    verticalScrollBar()->setValue(0);
  }
}

void BeamsView::wrap() {
  layout_->wrapAt(chipArea().width());
  QScrollBar& bar = *verticalScrollBar();
  bar.setRange(0, static_cast<int>(std::clamp<int64_t>(layout_->height() - viewport()->height(), 0,
                                                       INT_MAX / 2)));
  bar.setSingleStep(fontMetrics().height() * 3 / 2);
  bar.setPageStep(viewport()->height());
  viewport()->update();
}

void BeamsView::revealSelection() {
  viewport()->update();
  const std::optional<TokenPlace>& selected = state_.selection();
  const QRect token = selected ? rectOf(*selected) : QRect();
  if (!token.isEmpty() && (token.top() < 0 || token.bottom() > viewport()->height())) {
    verticalScrollBar()->setValue(verticalScrollBar()->value() + token.top() -
                                  viewport()->height() / 3);
  }
}

}  // namespace batchscope::widgets
