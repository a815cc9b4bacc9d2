#pragma once

#include <QTimer>

#include "app/gui/document/dataset_watcher.h"
#include "app/gui/workspaces/workspace.h"
#include "widgets/dataset/dataset_page.h"
#include "widgets/dataset/rule_filter_list.h"

namespace batchscope::gui {

class DatasetWorkspace final : public Workspace {
  Q_OBJECT

 public:
  DatasetWorkspace(Document& document, JobRunner& jobs, QWidget* parent = nullptr);

  bool hasResult() const override { return state_->picture() != nullptr; }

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

  /// Returns whether it is scanning, searching or listing.
  bool isWorking() const {
    return watcher_.isBusy() || sideJobs_.isBusy() || listJobs_.isBusy() || searchDelay_.isActive();
  }

 private:
  /// The row that is open in the other workspaces.
  struct OpenRow {
    std::string split;
    int64_t row = 0;
  };

  void connectViews();
  void takeInput(bool reloaded);
  void look();
  void stopWork();
  void showNews(const DatasetNews& news);
  void showSplit(int index);
  void showStatus(const QString& progress = {});
  void list(bool keepsPlace);
  void search();
  void open(int64_t index, const Rule* rule);
  void reopenRow();
  void writeTable(const std::string& path);

  Document& document_;
  JobRunner& jobs_;
  widgets::DatasetState* state_;
  widgets::DatasetPage* page_;
  widgets::RuleFilterList* filters_;
  DatasetNews news_;
  QString problem_;
  std::optional<std::string> chosenSplit_;
  std::optional<OpenRow> openRow_;
  QTimer searchDelay_;
  DatasetWatcher watcher_;
  JobRunner sideJobs_;  ///< Searches have their own runner, since each reads the whole split.
  JobRunner listJobs_;
  bool isListStale_ = false;
};

}  // namespace batchscope::gui
