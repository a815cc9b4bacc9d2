#pragma once

#include "app/gui/document/document.h"
#include "app/gui/workspaces/workspace.h"
#include "widgets/tensors/tensors_page.h"

namespace batchscope::gui {

/// The workspace that shows any tensor of the dump, and how the dump compares with a second one. It
/// reads tensor data only while it is shown.
class TensorsWorkspace final : public Workspace {
  Q_OBJECT

 public:
  TensorsWorkspace(Document& document, JobRunner& jobs, QWidget* parent = nullptr);

  bool hasResult() const override { return document_.dump() != nullptr; }

  Fit fit() const override;
  Controls controls() const override;
  Outcome outcome() const override;
  Selected selected() const override;
  Exports exports() override;
  CliCommand command() const override;
  bool isMoving() const override;
  void perform(widgets::Move move) override;
  void goTo(const std::string& place) override;
  void showEntry(const std::string& name);

 protected:
  void showEvent(QShowEvent* event) override;
  void hideEvent(QHideEvent* event) override;

 private:
  /// Marks what is shown as out of date. With `keepsPlace`, the chosen tensor, its slice and the
  /// zoom stay.
  void markStale(bool keepsPlace);
  void refresh();
  void showContent();
  void offerPictures();
  void loadSlice();
  void loadBlocks(const tensors::BlockGrid& grid);
  void summariseSome();
  JobRunner::OnFailure reportFailure();
  widgets::Details details() const;
  void writeTensors(const std::string& path);
  void writeTable(const std::string& path);

  Document& document_;
  JobRunner& jobs_;
  widgets::TensorTreeModel* model_;
  widgets::TensorsPage* page_;
  std::shared_ptr<const tensors::DumpDiff> diff_;
  Settings diffSettings_;
  std::string chosenName_;
  bool stale_ = true;
  int nextToSummarise_ = 0;
  QString device_;
};

}  // namespace batchscope::gui
