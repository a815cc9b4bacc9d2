#pragma once

namespace batchscope::gui {

class MainWindow;

/// Runs the event loop until the window has no work left, and is laid out.
void settle(const MainWindow& window);

}  // namespace batchscope::gui
