#pragma once

#include "app/gui/document/document.h"
#include "app/gui/workspaces/workspace.h"
#include "widgets/tensors/tensors_page.h"

namespace batchscope::gui {

/// Any tensor of the dump, and how the dump compares with a second one. It reads tensor data only
/// while it is shown.
class TensorsWorkspace final : public Workspace {
  Q_OBJECT

 public:
  TensorsWorkspace(Document& document, JobRunner& jobs, QWidget* parent = nullptr);

  const Area& area() const override { return areaNamed("tensors"); }

  QString title() const override { return tr("Tensors"); }

  bool fits() const override { return true; }

  bool isOffered(const Document& document) const override {
    return document.showsPart() || Workspace::isOffered(document);
  }

  bool hasResult() const override { return document_.dump() != nullptr; }

  bool hasTable() const override { return page_->viewer().slice().table != nullptr; }

  OptionList inapplicableOptions(const Settings& settings) const override;
  Vocabulary vocabulary() const override;
  Outcome outcome() const override;
  CliCommand command() const override;
  widgets::Details details() const override;
  bool isMoving() const override;
  void perform(widgets::Move move) override;
  void exportTensors(const std::string& path) override;
  void exportTable(const std::string& path) override;
  QString placePrompt() const override;
  void goTo(const std::string& place) override;

 protected:
  void showEvent(QShowEvent* event) override;
  void hideEvent(QHideEvent* event) override;

 private:
  /// With `keepsPlace`, the chosen tensor, its slice and the zoom stay.
  void markStale(bool keepsPlace);
  void refresh();
  void showContent();
  void loadSlice();
  void loadBlocks(const tensors::BlockGrid& grid);
  void summariseSome();
  JobRunner::OnFailure reportFailure();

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
