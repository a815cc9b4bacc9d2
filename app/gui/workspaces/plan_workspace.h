#pragma once

#include <memory>

#include "app/gui/workspaces/workspace.h"
#include "engine/plan/plan_view.h"

class QLabel;
class QStackedLayout;

namespace batchscope::widgets {
class PlanPage;
}

namespace batchscope::gui {

/// The workspace of packing plans. It plans only while it is in sight.
class PlanWorkspace final : public Workspace {
  Q_OBJECT

 public:
  PlanWorkspace(Document& document, JobRunner& jobs, QWidget* parent = nullptr);

  bool hasResult() const override { return view_ != nullptr; }

  Fit fit() const override;
  Controls controls() const override;
  Outcome outcome() const override;
  Selected selected() const override;
  Exports exports() override;
  CliCommand command() const override;
  void perform(widgets::Move move) override;
  void goTo(const std::string& place) override;

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void replan();
  void showPlan(std::shared_ptr<const plan::PlanView> view, const QString& reason = {});
  void writeTensors(const std::string& path);

  Document& document_;
  JobRunner& jobs_;
  widgets::PlanPage* page_;
  QLabel* placeholder_;
  QStackedLayout* pages_;
  std::shared_ptr<const plan::PlanView> view_;
  QString device_;
  bool stale_ = false;
};

}  // namespace batchscope::gui
