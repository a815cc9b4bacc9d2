#pragma once

#include <string>

#include "app/common/command_line.h"

namespace batchscope::gui {

class MainWindow;

/// Does what --screenshot asks: waits for the results, saves the window, and prints what it says.
/// Returns the window's inline message, if it has one. Throws Error if an input was not opened.
std::string takeScreenshot(MainWindow& window, const Invocation& invocation);

}  // namespace batchscope::gui
