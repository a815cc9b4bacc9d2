#pragma once

#include <QByteArray>
#include <QList>

class QDockWidget;
class QMainWindow;
class QWidget;

namespace batchscope::gui {

/// The panels around the workspaces. They show only while something is open.
class Docks {
 public:
  struct Panels {
    QWidget* inputs;
    QWidget* settings;
    QWidget* details;
    QWidget* findings;
  };

  /// `savedState` may be empty, or from another version; the layout is then the default one.
  Docks(QMainWindow& window, const Panels& panels, QByteArray savedState);

  QList<QDockWidget*> all() const { return {inputs_, settings_, details_, findings_}; }

  void setShown(bool shown);
  void resetLayout();
  void raiseFindings();

  /// The layout as it is, or was, with something open.
  QByteArray state() const;

 private:
  void endDrags();
  QDockWidget* makeDock(const QString& name, const QString& title, QWidget* panel);

  QMainWindow& window_;
  QDockWidget* inputs_;
  QDockWidget* settings_;
  QDockWidget* details_;
  QDockWidget* findings_;
  QByteArray stateWhenShown_;
  bool shown_ = false;
};

}  // namespace batchscope::gui
