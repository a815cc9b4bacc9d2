#pragma once

#include "app/gui/workspaces/vocabulary.h"

class QMainWindow;

namespace batchscope::gui {

/// Lists the mouse gestures, and the keys of all actions in the window's menus.
void showKeys(QMainWindow& window, const Gestures& mouse);

void showAbout(QMainWindow& window);

}  // namespace batchscope::gui
