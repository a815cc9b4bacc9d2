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

  const Area& area() const override { return areaNamed("packing"); }

  QString title() const override { return tr("Packing"); }

  bool isOffered(const Document& document) const override {
    return document.showsPart() || Workspace::isOffered(document);
  }

  bool hasResult() const override { return state_->view() != nullptr; }

  OptionList options() const override;
  std::vector<const intake::Role*> roles() const override;
  bool showView(std::string_view name) override;

  bool fits() const override;
  const Rule* selectedRule() const override;
  QString placePrompt() const override;
  OptionList inapplicableOptions(const Settings& settings) const override;
  Vocabulary vocabulary() const override;
  Outcome outcome() const override;
  CliCommand command() const override;
  widgets::Details details() const override;
  bool isMoving() const override;
  void perform(widgets::Move move) override;
  void showFinding(const Finding& finding) override;
  void exportTensors(const std::string& path) override;
  void goTo(const std::string& place) override;

 private:
  /// The document's batch, without the settings that the form has greyed out.
  intake::Batch batchToPack() const;
  bool wantsPacking() const;
  void showNothing(const QString& reason, const QString& problem = {});
  void recompute();
  Outcome packedOutcome() const;
  void search(const widgets::SearchQuery& query);
  void showResult(std::shared_ptr<const packing::BatchView> view);

  Document& document_;
  JobRunner& jobs_;
  widgets::PackingState* state_;
  widgets::PackingPage* page_;
  std::shared_ptr<const packing::BatchView> result_;  ///< also one that has no slots to draw
  std::optional<bool> packSwitch_;                    ///< unless the user has left it alone
  bool packs_ = false;
  std::string shownBatch_;
  QString placeholder_;
  QString device_;
  QString problem_;
};

}  // namespace batchscope::gui
