#pragma once

#include <QLineEdit>
#include <QToolButton>

namespace batchscope::widgets {

/// `meaning` names it where its text says too little alone, as in a menu. It is also the tool tip,
/// unless there is a `tip`.
QToolButton* toolButton(const QString& objectName, const QString& text, const QString& meaning,
                        const QString& tip = {});

/// For words that narrow a list or are searched for.
QLineEdit* filterField(const QString& objectName, const QString& meaning, const QString& hint);

/// Gives it the focus, so that typing replaces its text.
void startTypingIn(QLineEdit& field);

}  // namespace batchscope::widgets
