#pragma once

#include <functional>
#include <memory>

#include <QList>
#include <QObject>

#include "app/gui/shell/file_dialogs.h"
#include "app/gui/shell/move_actions.h"

class QAction;
class QKeySequence;
class QMenu;

namespace batchscope::gui {

class MainWindow;
class WorkspaceMenu;

/// Every action of the window, with the dialogs that some of them open.
class Menus : public QObject {
  Q_OBJECT

 public:
  explicit Menus(MainWindow& window);

  /// Enables what can be done now.
  void refresh();

  void askForDump();
  void askForOther();

 private:
  QAction* addAction(QMenu& menu, const QString& text, const QKeySequence& key,
                     const std::function<void()>& act);
  void fillFileMenu(QMenu& menu);
  void addSettingsActions(QMenu& menu);
  void addExportActions(QMenu& menu);
  void addRunActions(QMenu& view, QMenu& go);
  void fillRecentMenu(QMenu& menu);
  void fillThemeMenu(QMenu& menu);
  void fillPanelMenu(QMenu& menu);
  FileDialogs dialogs() const;
  void askForPlace();

  MainWindow& window_;
  std::unique_ptr<MoveActions> moves_;
  WorkspaceMenu* workspaceMenu_ = nullptr;
  QList<QAction*> needDump_;
  QList<QAction*> needBatches_;
  QList<QAction*> needRun_;
  QList<QAction*> needResult_;
  QAction* stopComparing_ = nullptr;
  QAction* exportTable_ = nullptr;
  QAction* exportTensors_ = nullptr;
  QAction* exportFigure_ = nullptr;
};

}  // namespace batchscope::gui
