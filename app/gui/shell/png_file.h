#pragma once

#include <string>

class QWidget;

namespace batchscope::gui {

/// Saves a picture of a widget, whole or not at all. Throws Error.
void savePng(QWidget& widget, const std::string& path);

}  // namespace batchscope::gui
