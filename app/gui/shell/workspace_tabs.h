#pragma once

#include <string_view>

#include <QTabWidget>

#include "app/gui/workspaces/workspace.h"

namespace batchscope::gui {

/// The workspaces: which of them the document is offered, and which one shows.
class WorkspaceTabs : public QTabWidget {
  Q_OBJECT

 public:
  explicit WorkspaceTabs(const Document& document, QWidget* parent = nullptr);

  /// Adds a workspace. Among those that fit equally well, the one that was added first is shown.
  void add(Workspace* workspace);

  const QList<Workspace*>& all() const { return all_; }

  Workspace& current() const { return *all_.at(currentIndex()); }

  /// Shows the workspace of an area. It stays when the dump has been checked, whether it fits or
  /// not.
  void choose(std::string_view area);
  /// Throws Error if no workspace has a view of that name.
  void showView(std::string_view name);

  /// Shows the tabs that suit the document. Call it when the dump changes or closes. The current
  /// workspace stays after a reload, and so does one that was chosen before anything was open.
  void offer(bool reloaded, bool isFirstDump);
  /// Shows the workspace that tells most about the batch, unless one has been chosen.
  void showFitting();

 protected:
  void changeEvent(QEvent* event) override;

 private:
  /// Fades the tabs of the workspaces that find nothing of their own in the document.
  void fadeUnfitting();

  const Document& document_;
  QList<Workspace*> all_;
  /// It is set once a workspace is chosen for the dump that is open or opening.
  bool isChosen_ = false;
};

}  // namespace batchscope::gui
