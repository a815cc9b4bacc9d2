#pragma once

#include "app/gui/document/run_watcher.h"
#include "app/gui/workspaces/workspace.h"
#include "widgets/run/filter_list.h"
#include "widgets/run/run_page.h"
#include "widgets/run/run_stepper.h"

namespace batchscope::gui {

class RunWorkspace final : public Workspace {
  Q_OBJECT

 public:
  RunWorkspace(Document& document, JobRunner& jobs, QWidget* parent = nullptr);

  bool hasResult() const override { return state_->run() != nullptr; }

  bool isMoving() const override { return state_->axis().isGliding(); }

  Fit fit() const override;
  Controls controls() const override;
  Outcome outcome() const override;
  Selected selected() const override;
  Exports exports() override;
  CliCommand command() const override;
  void perform(widgets::Move move) override;
  void showFinding(const Finding& finding) override;
  void goTo(const std::string& place) override;

  bool isChecking() const { return watcher_.isBusy(); }

  QCheckBox& follow() const { return page_->follow(); }

  /// Returns the control that steps through the dumps, which the window shows beside the tabs.
  QWidget& stepper() const { return *stepper_; }

  /// Opens the next listed dump, and keeps the view of the one that is open.
  void step(int direction, bool ofSameRank);

 private:
  void takeOrigin(bool reloaded);
  void look();
  void showNews(const audit::RunNews& news);
  void showStatus();
  void open(int64_t index, bool keepsView);
  const Rule* selectedRule() const;
  widgets::Details details() const;
  void writeTable(const std::string& path);
  void writePage(const std::string& path);

  Document& document_;
  JobRunner& jobs_;
  RunWatcher watcher_;
  widgets::RunState* state_;
  widgets::RunPage* page_;
  widgets::FilterList* filters_;
  widgets::RunStepper* stepper_;

  audit::RunNews news_;
  QString problem_;
  std::optional<std::string> placeToGo_;  ///< The view goes here once all files are checked.
};

}  // namespace batchscope::gui
