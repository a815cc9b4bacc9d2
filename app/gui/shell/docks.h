#pragma once

#include <QByteArray>
#include <QList>
#include <QMainWindow>

class QDockWidget;

namespace batchscope::gui {

/// The page that shows while something is open: the workspaces, and the panels around them. It is
/// shown and hidden as a whole, so that opening an input never touches the panels' layout.
class Docks : public QMainWindow {
  Q_OBJECT

 public:
  struct Panels {
    QWidget* inputs;
    QWidget* settings;
    QWidget* details;
    QWidget* findings;
  };

  /// `savedState` may be empty, or from another version. The layout is then the default one.
  Docks(const Panels& panels, QByteArray savedState);

  QList<QDockWidget*> all() const { return {inputs_, settings_, details_, findings_}; }

  /// Lays the panels out for that size, unless they have been laid out before.
  void arrangeOnce(QSize size);
  void resetLayout();
  void raiseFindings();

  /// Puts down a panel that is being dragged. Once this page is hidden, Qt would leave it afloat.
  void dropDraggedPanel();

  QByteArray state() const;

 private:
  void endDrags();
  QDockWidget* makeDock(const QString& name, const QString& title, QWidget* panel);

  QDockWidget* inputs_;
  QDockWidget* settings_;
  QDockWidget* details_;
  QDockWidget* findings_;
  QByteArray savedState_;
  bool isArranged_ = false;
};

}  // namespace batchscope::gui
