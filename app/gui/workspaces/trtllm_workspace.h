#pragma once

#include <memory>
#include <optional>

#include "app/gui/workspaces/workspace.h"
#include "engine/trtllm/pairing.h"
#include "widgets/trtllm/spec_form.h"
#include "widgets/trtllm/trtllm_page.h"

namespace batchscope::gui {

class TrtllmWorkspace final : public Workspace {
  Q_OBJECT

 public:
  TrtllmWorkspace(Document& document, JobRunner& jobs, QWidget* parent = nullptr);

  bool hasResult() const override { return state_->resolution() != nullptr; }

  bool showView(std::string_view name) override;
  Fit fit() const override;
  Controls controls() const override;
  Outcome outcome() const override;
  Selected selected() const override;
  Exports exports() override;
  CliCommand command() const override;
  void perform(widgets::Move move) override;
  void showFinding(const Finding& finding) override;
  void goTo(const std::string& place) override;

 private:
  struct Scanned {
    trtllm::Scan scan;
    trtllm::Pairings pairings;
  };

  struct Resolved {
    std::shared_ptr<const trtllm::Resolution> resolution;
    std::vector<Finding> findings;  ///< Those that --ignore names are left out.
    std::string tokenizerPath;      ///< It names a tokenizer that lies with the model.
  };

  /// Everything that a resolution depends on, except for the files.
  struct Request {
    trtllm::ModelSpec spec;
    Settings settings;
    tokenizer::SharedTokenizer tokenizer;

    bool operator==(const Request&) const = default;

    trtllm::Resolution resolveIn(const Context& context, const trtllm::ResourceTree& tree) const;
  };

  Settings settingsInUse() const;
  CliCommand commandOfSpec() const;
  void takeTree(bool reloaded);
  void choose(const trtllm::Choice& choice);
  void refresh();
  void scan();
  void showScan(const std::shared_ptr<const Scanned>& scanned);
  void resolve(const Request& request);
  void showResolved(const Request& request, const Resolved& resolved);
  void visitNextFinding(int direction);
  void showInPacking(trtllm::InputLayout layout);
  void showInTensors(const std::string& path);

  bool fits() const { return document_.tree() != nullptr; }

  bool hasPrompts() const { return hasResult() && state_->resolution()->hasUsablePrompts(); }

  void writeTensors(const std::string& path);
  void writeTable(const std::string& path);

  Document& document_;
  JobRunner& jobs_;
  widgets::BeamsState* state_;
  widgets::TrtllmPage* page_;
  widgets::SpecForm* form_;

  std::optional<Settings> scannedWith_;
  std::shared_ptr<const Scanned> scanned_;
  std::optional<Request> request_;
  Resolved resolved_;
  std::string olderResults_;
  std::optional<Finding> visited_;  ///< The user went to this finding last.
  bool viewIsChosen_ = false;
  QString scanProblem_;
  QString resolveProblem_;
  QString device_;
};

}  // namespace batchscope::gui
