#pragma once

class QMainWindow;

namespace batchscope::gui {

/// Lists the mouse gestures, and the keys of all actions in the window's menus.
void showKeys(QMainWindow& window);

void showAbout(QMainWindow& window);

}  // namespace batchscope::gui
