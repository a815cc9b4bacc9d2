#pragma once

#include <functional>

#include <QList>
#include <QObject>

class QAction;
class QKeySequence;
class QMenu;

namespace batchscope::gui {

class MainWindow;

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
  void addRunActions(QMenu& view, QMenu& go);
  void fillRecentMenu(QMenu& menu);
  void fillThemeMenu(QMenu& menu);
  void fillPanelMenu(QMenu& menu);
  void askForFolder();
  void askForPlace();

  /// The filters end as `(*.png)` does. A name that is typed without an extension gets that one.
  void askWhereToSave(const QString& title, const QString& name, const QStringList& filters,
                      const std::function<void(const QString&)>& save);

  MainWindow& window_;
  QList<QAction*> needDump_;
  QList<QAction*> needRun_;
  QList<QAction*> needResult_;
  QAction* stopComparing_ = nullptr;
  QAction* exportTable_ = nullptr;
  QAction* exportTensors_ = nullptr;
  QAction* exportFigure_ = nullptr;
};

}  // namespace batchscope::gui
