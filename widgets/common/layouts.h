#pragma once

#include <QBoxLayout>
#include <QSplitter>

class QFormLayout;

namespace batchscope::widgets {

QSplitter* splitterOf(Qt::Orientation orientation, QWidget* first, QWidget* second,
                      const QList<int>& shares);

/// Gives `owner` a vertical layout without margins or gaps.
QVBoxLayout* tightColumn(QWidget* owner);

/// Returns a pane with `head` on top, in which `body` takes the rest of the room.
QWidget* paneOf(QLayout* head, QWidget* body);
QWidget* paneOf(QWidget* head, QWidget* body);

/// Empties a form. Its widgets are deleted later, since the call may come from a signal of one of
/// them.
void discardRows(QFormLayout& form);

/// Returns a row for the controls above a view. Its margins follow the font of `page`.
QHBoxLayout* controlRow(const QWidget& page);

}  // namespace batchscope::widgets
