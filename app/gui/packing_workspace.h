#pragma once

#include "app/gui/document.h"
#include "app/gui/workspace.h"
#include "widgets/packing/packing_state.h"

class QLabel;
class QStackedLayout;

namespace batchscope::widgets {
class PackingPage;
struct SearchQuery;
}  // namespace batchscope::widgets

namespace batchscope::gui {

class PackingWorkspace final : public Workspace {
  Q_OBJECT

 public:
  PackingWorkspace(Document& document, JobRunner& jobs, widgets::SelectionModel& selection,
                   QWidget* parent = nullptr);

  const Area& area() const override { return areaNamed("packing"); }

  QString title() const override { return tr("Packing"); }

  bool hasResult() const override { return state_->view() != nullptr; }

  bool fits() const override;
  const Rule* selectedRule() const override;
  QString placePrompt() const override;
  OptionList inapplicableOptions(const Settings& settings) const override;
  Outcome outcome() const override;
  widgets::Details details() const override;
  bool isMoving() const override;
  void perform(widgets::Move move) override;
  void showFinding(const Finding& finding) override;
  void exportTensors(const std::string& path) override;
  void goTo(const std::string& place) override;

 private:
  /// The document's batch, without the settings that the form has greyed out.
  intake::Batch batchToPack() const;
  void showNothing(const QString& reason, const QString& problem = {});
  void repack();
  void search(const widgets::SearchQuery& query);
  void showView(std::shared_ptr<const packing::PackedView> view);

  Document& document_;
  JobRunner& jobs_;
  widgets::PackingState* state_;
  widgets::PackingPage* page_;
  QLabel* placeholder_;
  QStackedLayout* pages_;
  QString device_;
  QString problem_;
};

}  // namespace batchscope::gui
