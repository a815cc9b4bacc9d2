#include "widgets/common/view_heading.h"

#include "widgets/common/axis_canvas.h"
#include "widgets/common/painting.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {

ViewHeading::ViewHeading(QWidget* parent) : QWidget(parent) {
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
}

void ViewHeading::setContent(QString title, QString subtitle,
                             std::function<std::vector<LegendEntry>()> legend) {
  title_ = std::move(title);
  subtitle_ = std::move(subtitle);
  legend_ = std::move(legend);
  setAccessibleName(title_ + ", " + subtitle_);
  // The subtitle may be elided, so the tool tip has it in full.
  setToolTip(plainToolTip(subtitle_));
  update();
}

QSize ViewHeading::sizeHint() const {
  return {0, 2 * fontMetrics().height()};
}

void ViewHeading::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), theme().canvas);
  const int line = fontMetrics().height();
  QRect text = rect().adjusted(line, 0, 0, 0);

  painter.setFont(scaledFont(font(), 1, QFont::DemiBold));
  painter.setPen(theme().text);
  painter.drawText(text, Qt::AlignVCenter,
                   painter.fontMetrics().elidedText(title_, Qt::ElideMiddle, text.width()));
  text.setLeft(text.left() + painter.fontMetrics().horizontalAdvance(title_) + line * 2 / 3);

  painter.setFont(scaledFont(font(), 0.92));
  text.setRight(paintLegend(painter, text.left()));
  painter.setPen(theme().mutedText);
  painter.drawText(text, Qt::AlignVCenter,
                   painter.fontMetrics().elidedText(subtitle_, Qt::ElideRight, text.width()));
}

int ViewHeading::paintLegend(QPainter& painter, int leastLeft) const {
  const int swatch = painter.fontMetrics().ascent();
  int right = width() - rightMarginWidth(*this);
  const std::vector<LegendEntry> entries = legend_ ? legend_() : std::vector<LegendEntry>();
  for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
    const int textLeft = right - painter.fontMetrics().horizontalAdvance(entry->name);
    const bool isRamp = !entry->from.isEmpty();
    const int fillWidth = isRamp ? 5 * swatch : swatch;
    const int fillLeft = textLeft - fillWidth - 5;
    const int left =
        fillLeft - (isRamp ? painter.fontMetrics().horizontalAdvance(entry->from) + 5 : 0);
    if (left < leastLeft) {
      break;
    }
    painter.setPen(theme().mutedText);
    painter.drawText(QRect(textLeft, 0, right - textLeft + 2, height()), Qt::AlignVCenter,
                     entry->name);
    painter.drawText(QRect(left, 0, fillLeft - left, height()), Qt::AlignVCenter, entry->from);
    const QRect square(fillLeft, (height() - swatch) / 2, fillWidth, swatch);
    painter.fillRect(square, entry->fill);
    paintOutline(painter, square, translucent(theme().text, 0.2), 1);
    right = left - swatch;
  }
  return right;
}

}  // namespace batchscope::widgets
