#include "widgets/common/telling_elision.h"

#include <algorithm>

#include <QApplication>

namespace batchscope::widgets {

QString elidedApart(const QString& text, const QStringList& others, const QFontMetrics& metrics,
                    int width) {
  qsizetype shared = 0;
  for (const QString& other : others) {
    if (other != text) {
      shared = std::max<qsizetype>(shared, std::ranges::mismatch(text, other).in1 - text.begin());
    }
  }
  // A few letters to each side show what it is that differs.
  constexpr qsizetype lettersAround = 6;
  const auto fits = [&](const QString& part) { return metrics.horizontalAdvance(part) <= width; };
  if (shared == 0 || fits(text)) {
    return metrics.elidedText(text, Qt::ElideMiddle, width);
  }
  if (fits(text.left(shared + lettersAround) + "…")) {
    return metrics.elidedText(text, Qt::ElideRight, width);
  }
  const qsizetype first = std::max<qsizetype>(shared - lettersAround, 0);
  const QString telling = metrics.elidedText(text.mid(first), Qt::ElideRight, width * 2 / 3);
  const QString start = metrics.elidedText(text.left(first), Qt::ElideRight,
                                           width - metrics.horizontalAdvance(telling) - 1);
  return (start.isEmpty() && first > 0 ? "…" : start) + telling;
}

void TellingDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                            const QModelIndex& index) const {
  QStyleOptionViewItem item = option;
  initStyleOption(&item, index);
  const QStyle& style = item.widget != nullptr ? *item.widget->style() : *QApplication::style();
  const int margin = style.pixelMetric(QStyle::PM_FocusFrameHMargin, nullptr, item.widget) + 1;
  item.text = elidedApart(
      item.text,
      {index.siblingAtRow(index.row() - 1).data().toString(),
       index.siblingAtRow(index.row() + 1).data().toString()},
      item.fontMetrics,
      style.subElementRect(QStyle::SE_ItemViewItemText, &item, item.widget).width() - 2 * margin);
  style.drawControl(QStyle::CE_ItemViewItem, &item, painter, item.widget);
}

}  // namespace batchscope::widgets
