#pragma once

#include <memory>
#include <optional>

#include "app/gui/workspaces/workspace.h"
#include "widgets/bev/bev_page.h"

namespace batchscope::gui {

/// The workspace of BEV pooling. It computes only while it is in sight.
class BevWorkspace final : public Workspace {
  Q_OBJECT

 public:
  BevWorkspace(Document& document, JobRunner& jobs, QWidget* parent = nullptr);

  bool hasResult() const override { return state_->hasResult(); }

  bool isMoving() const override { return state_->pointAxis().isGliding(); }

  Fit fit() const override;
  Controls controls() const override;
  Outcome outcome() const override;
  Selected selected() const override;
  Exports exports() override;
  CliCommand command() const override;
  void perform(widgets::Move move) override;
  void showFinding(const Finding& finding) override;
  bool showView(std::string_view name) override;
  void goTo(const std::string& place) override;

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void recompute();
  void catchUp();
  void tryBounds(const Settings& bounds);
  void endTrial(bool keeps);
  intake::Batch shownBatch() const;
  void findWorst();
  void showResult(std::shared_ptr<const bev::BevView> view,
                  std::shared_ptr<const bev::Pictures> pictures, const QString& reason = {});
  bool fits() const;
  const Rule* selectedRule() const;
  void writeTensors(const std::string& path);

  Document& document_;
  JobRunner& jobs_;
  widgets::BevState* state_;
  widgets::BevPage* page_;
  std::shared_ptr<const bev::BevView> view_;  ///< It may hold nothing but findings.

  /// The sliders set these bounds, and leave the document's settings alone.
  Settings trialBounds_;

  bool trialHasMoved_ = false;
  std::optional<bev::Choice> failedChoice_;
  QString device_;
  bool stale_ = false;
};

}  // namespace batchscope::gui
