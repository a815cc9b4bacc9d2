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

  const Area& area() const override { return areaNamed("run"); }

  QString title() const override { return tr("Run"); }

  bool isOffered(const Document& document) const override { return document.run() != nullptr; }

  bool fits() const override { return document_.run() && !document_.showsPart(); }

  bool leads() const override { return fits(); }

  QWidget* browser() const override { return filters_; }

  bool hasResult() const override { return state_->run() != nullptr; }

  bool hasTensors() const override { return false; }

  bool hasTable() const override { return hasResult(); }

  bool isMoving() const override { return state_->axis().isGliding(); }

  OptionList options() const override;
  const Rule* selectedRule() const override;
  QString placePrompt() const override;
  Vocabulary vocabulary() const override;
  Outcome outcome() const override;
  CliCommand command() const override;
  widgets::Details details() const override;
  void perform(widgets::Move move) override;
  void showFinding(const Finding& finding) override;
  void exportTable(const std::string& path) override;
  void goTo(const std::string& place) override;

  bool isChecking() const { return watcher_.isBusy(); }

  QCheckBox& follow() const { return page_->follow(); }

  /// For the window to show beside the tabs.
  QWidget& stepper() const { return *stepper_; }

  /// Opens the next listed dump, and keeps the view of the one that is open.
  void step(int direction, bool ofSameRank);

 private:
  void takeOrigin(bool reloaded);
  void look();
  void showNews(const audit::RunNews& news);
  void showStatus();
  void open(int64_t index, bool keepsView);

  Document& document_;
  JobRunner& jobs_;
  RunWatcher watcher_;
  widgets::RunState* state_;
  widgets::RunPage* page_;
  widgets::FilterList* filters_;
  widgets::RunStepper* stepper_;

  audit::RunNews news_;
  QString problem_;
  std::optional<std::string> placeToGo_;  ///< once all is checked
};

}  // namespace batchscope::gui
