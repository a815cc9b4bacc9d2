#pragma once

#include <QComboBox>
#include <QLineEdit>
#include <QToolButton>

namespace batchscope::widgets {

/// Makes a button. `meaning` is its name where its text alone says too little, as in a menu. It is
/// also the tool tip, unless there is a `tip`.
QToolButton* toolButton(const QString& objectName, const QString& text, const QString& meaning,
                        const QString& tip = {});

/// Makes a field for words that narrow a list or are searched for.
QLineEdit* filterField(const QString& objectName, const QString& meaning, const QString& hint);

/// Makes a drop-down that asks for the room of so many `letters`, however long its items are.
QComboBox* narrowBox(const QString& objectName, const QString& meaning, int letters);

/// Gives the field the focus and selects its text, so that typing replaces it.
void startTypingIn(QLineEdit& field);

}  // namespace batchscope::widgets
