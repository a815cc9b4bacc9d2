#pragma once

#include "app/gui/document/document.h"
#include "app/gui/workspaces/workspace.h"
#include "widgets/packing/packing_state.h"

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

  bool hasResult() const override { return state_->view() != nullptr; }

  bool showView(std::string_view name) override;

  Fit fit() const override;
  Controls controls() const override;
  Outcome outcome() const override;
  Selected selected() const override;
  Exports exports() override;
  CliCommand command() const override;
  bool isMoving() const override;
  void perform(widgets::Move move) override;
  void showFinding(const Finding& finding) override;
  void goTo(const std::string& place) override;

 private:
  /// Returns the document's batch, without the settings that the form has greyed out.
  intake::Batch batchToPack() const;
  bool wantsPacking() const;
  void showNothing(const QString& reason, const QString& problem = {});
  void recompute();
  Outcome packedOutcome() const;
  void search(const widgets::SearchQuery& query);
  void offerTokenizers();
  void showResult(std::shared_ptr<const packing::BatchView> view);
  bool fits() const;
  const Rule* selectedRule() const;
  void writeTensors(const std::string& path);

  Document& document_;
  JobRunner& jobs_;
  widgets::PackingState* state_;
  widgets::PackingPage* page_;
  std::shared_ptr<const packing::BatchView> result_;  ///< It may have no slots to draw.

  /// This is the user's choice whether to pack. It is empty until they make one.
  std::optional<bool> packSwitch_;

  bool packs_ = false;
  std::string shownBatch_;
  QString placeholder_;
  QString device_;
  QString problem_;
};

}  // namespace batchscope::gui
