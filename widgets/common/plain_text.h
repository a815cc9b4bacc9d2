#pragma once

// Text from an input stays text. Qt would read markup in labels and tool tips.

#include <string>
#include <string_view>

#include <QString>

class QLabel;
class QWidget;

namespace batchscope::widgets {

/// Converts a text for display, with its control characters as escapes.
QString shown(std::string_view text);

/// Escapes a text for a tool tip, which cannot be told to take plain text.
QString plainToolTip(const QString& text);

/// Escapes ampersands, which buttons, menus and the labels of fields would take for a mnemonic.
QString withoutMnemonic(QString text);

/// Returns the shortest end of `path` that tells it from `otherPath`.
QString tellingEndOf(const std::string& path, const std::string& otherPath);

QLabel* plainLabel(const QString& text, QWidget* parent = nullptr);
QLabel* mutedLabel(const QString& text, QWidget* parent = nullptr);

/// Returns a muted, centred and wrapped label, to stand in for a view that has nothing to show.
QLabel* placeholderLabel(const QString& text = {});

}  // namespace batchscope::widgets
