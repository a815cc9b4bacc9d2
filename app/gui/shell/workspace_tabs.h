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

  /// Those that come first are preferred.
  void add(Workspace* workspace);

  const QList<Workspace*>& all() const { return all_; }

  Workspace& current() const { return *all_.at(currentIndex()); }

  /// It then stays when a dump opens, whether it fits that or not.
  void choose(std::string_view area);
  /// Throws Error if no workspace has a view of that name.
  void showView(std::string_view name);

  /// For another dump, or none. After a reload the workspace stays, and so does one that was chosen
  /// before anything was open.
  void offer(bool reloaded, bool isFirstDump);
  /// Unless one has been chosen, shows the one that tells most of the batch.
  void showFitting();

 protected:
  void changeEvent(QEvent* event) override;

 private:
  /// Fades the tabs of the workspaces that find nothing of their own in the document.
  void fadeUnfitting();

  const Document& document_;
  QList<Workspace*> all_;
  bool isChosen_ = false;  ///< for the dump that is open, or about to be
};

}  // namespace batchscope::gui
