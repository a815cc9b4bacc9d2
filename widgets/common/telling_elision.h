#pragma once

// Names such as those of kernels are long, and differ in only a few letters. A shortened name must
// keep those letters.

#include <QFontMetrics>
#include <QStringList>
#include <QStyledItemDelegate>

namespace batchscope::widgets {

/// Shortens a text to a width, and keeps the part in which it differs from the most similar of
/// `others`.
QString elidedApart(const QString& text, const QStringList& others, const QFontMetrics& metrics,
                    int width);

/// Shortens each item so that it stays apart from the items above and below it.
class TellingDelegate : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  void paint(QPainter* painter, const QStyleOptionViewItem& option,
             const QModelIndex& index) const override;
};

}  // namespace batchscope::widgets
