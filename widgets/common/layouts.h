#pragma once

#include <QBoxLayout>
#include <QSplitter>

class QFormLayout;

namespace batchscope::widgets {

QSplitter* splitterOf(Qt::Orientation orientation, QWidget* first, QWidget* second,
                      const QList<int>& shares);

/// Without margins or gaps.
QVBoxLayout* tightColumn(QWidget* owner);

/// `body` takes the room that its head leaves.
QWidget* paneOf(QLayout* head, QWidget* body);
QWidget* paneOf(QWidget* head, QWidget* body);

/// Empties a form. Its widgets are deleted later, since one of them may be why it is emptied.
void discardRows(QFormLayout& form);

/// For the controls above a view. Its margins follow the font of `page`.
QHBoxLayout* controlRow(const QWidget& page);

}  // namespace batchscope::widgets
