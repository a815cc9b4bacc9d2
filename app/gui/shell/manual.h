#pragma once

#include <QString>

class QWidget;

namespace batchscope::gui {

inline constexpr const char* manualContents = "README.md";

/// Shows a page of the manual, which is built into the program, in a window of its own.
void showManual(QWidget& owner, const QString& page = manualContents);

}  // namespace batchscope::gui
