#pragma once

#include <QObject>
#include <QSplitter>

#include "app/gui/shell/preferences.h"
#include "app/gui/workspaces/workspace.h"

namespace batchscope::gui {

/// Keeps the workspaces' splitters where the user has dragged them, from one run to the next.
class SplitterMemory : public QObject {
  Q_OBJECT

 public:
  SplitterMemory(const QList<Workspace*>& workspaces, Preferences& preferences, QObject* parent);

  /// Puts the splitters back where they are in a first run.
  void reset();

 private:
  Preferences& preferences_;
  QList<std::pair<QSplitter*, QByteArray>> firstStates_;
};

}  // namespace batchscope::gui
