#include "app/gui/shell/settle.h"

#include <QApplication>

#include "app/gui/shell/main_window.h"

namespace batchscope::gui {

void settle(const MainWindow& window) {
  do {
    QApplication::processEvents(window.isSettled() ? QEventLoop::AllEvents
                                                   : QEventLoop::WaitForMoreEvents);
  } while (!window.isSettled());
  // A layout asks its parent for room by an event, one level at a time. A view that is resized may
  // then ask for more work.
  for (int level = 0; level < 4; ++level) {
    QApplication::processEvents();
  }
  if (!window.isSettled()) {
    settle(window);
  }
}

}  // namespace batchscope::gui
