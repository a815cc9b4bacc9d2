#pragma once

#include <QBoxLayout>
#include <QSplitter>

namespace batchscope::widgets {

QSplitter* splitterOf(Qt::Orientation orientation, QWidget* first, QWidget* second,
                      const QList<int>& shares);

/// Without margins or gaps.
QVBoxLayout* tightColumn(QWidget* owner);

/// `body` takes the room that its head leaves.
QWidget* paneOf(QLayout* head, QWidget* body);
QWidget* paneOf(QWidget* head, QWidget* body);

/// For the controls above a view. Its margins follow the font of `page`.
QHBoxLayout* controlRow(const QWidget& page);

}  // namespace batchscope::widgets
