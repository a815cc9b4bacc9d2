#pragma once

#include <QBoxLayout>
#include <QSplitter>

namespace batchscope::widgets {

QSplitter* splitterOf(Qt::Orientation orientation, QWidget* first, QWidget* second,
                      const QList<int>& shares);

/// Without margins or gaps.
QVBoxLayout* tightColumn(QWidget* owner);

/// For the controls above a view. Its margins follow the font of `page`.
QHBoxLayout* controlRow(const QWidget& page);

}  // namespace batchscope::widgets
