#pragma once

#include <memory>

#include "app/gui/workspaces/workspace.h"
#include "widgets/positions/positions_state.h"

namespace batchscope::widgets {
class PositionsPage;
}

namespace batchscope::gui {

/// The workspace of M-RoPE position ids. It computes only while it is in sight.
class PositionsWorkspace final : public Workspace {
  Q_OBJECT

 public:
  PositionsWorkspace(Document& document, JobRunner& jobs, widgets::SelectionModel& selection,
                     QWidget* parent = nullptr);

  bool hasResult() const override { return state_->view() != nullptr; }

  bool isMoving() const override { return state_->tokenAxis().isGliding(); }

  Fit fit() const override;
  Outcome outcome() const override;
  Selected selected() const override;
  Exports exports() override;
  CliCommand command() const override;
  void perform(widgets::Move move) override;
  void showFinding(const Finding& finding) override;
  void goTo(const std::string& place) override;

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void recompute();
  void showResult(std::shared_ptr<const positions::PositionsView> view, const QString& reason = {});
  bool fits() const;
  bool leads() const;
  const Rule* selectedRule() const;
  void writeTensors(const std::string& path);

  Document& document_;
  JobRunner& jobs_;
  widgets::PositionsState* state_;
  widgets::PositionsPage* page_;
  positions::ViewChoice choice_;
  QString device_;
  bool stale_ = false;
};

}  // namespace batchscope::gui
