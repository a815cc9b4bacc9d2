#pragma once

// Text from an input stays text. Qt would read markup in labels and tool tips.

#include <string>
#include <string_view>

#include <QString>

class QLabel;
class QWidget;

namespace batchscope::widgets {

/// With control characters as escapes.
QString shown(std::string_view text);

/// For tool tips, which cannot be told to take plain text.
QString plainToolTip(const QString& text);

/// For buttons, menus and the labels of fields, which would take an ampersand for a key.
QString withoutMnemonic(QString text);

/// The shortest end of `path` that tells it from `otherPath`.
QString tellingEndOf(const std::string& path, const std::string& otherPath);

QLabel* plainLabel(const QString& text, QWidget* parent = nullptr);
QLabel* mutedLabel(const QString& text, QWidget* parent = nullptr);

/// Muted, centred and wrapped, to stand in for a view that has nothing to show.
QLabel* placeholderLabel(const QString& text = {});

}  // namespace batchscope::widgets
