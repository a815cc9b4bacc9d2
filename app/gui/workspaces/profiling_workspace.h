#pragma once

#include <memory>
#include <optional>

#include "app/gui/workspaces/profiling_estimates.h"
#include "app/gui/workspaces/profiling_queries.h"
#include "app/gui/workspaces/workspace.h"
#include "widgets/profiling/curve_browser.h"
#include "widgets/profiling/profiling_page.h"

namespace batchscope::gui {

class ProfilingWorkspace final : public Workspace {
  Q_OBJECT

 public:
  ProfilingWorkspace(Document& document, JobRunner& jobs, QWidget* parent = nullptr);

  bool hasResult() const override { return state_->survey() != nullptr; }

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

 private:
  void takeProfile(bool reloaded);
  void takeSettings();
  void openShelfEntry(const std::string& name);
  void survey();
  void showSurvey(const std::shared_ptr<const profiling::Survey>& survey,
                  const BatchReport& report);
  void compare(bool showsIt);
  void trace();
  bool isDatabase() const;

  bool fits() const { return document_.profile() != nullptr; }

  const Rule* selectedRule() const;
  void writeTable(const std::string& path);
  void writeFigure(const std::string& path);

  Document& document_;
  JobRunner& jobs_;
  widgets::ProfilingState* state_;
  widgets::ProfilingPage* page_;
  widgets::CurveBrowser* browser_;
  ProfilingQueries* queries_;
  ProfilingEstimates* estimates_;
  Outcome outcome_;
  Settings checkedWith_;
  profiling::TraceRequest traced_;
  bool isNew_ = false;       ///< The profile has not been shown yet.
  bool otherIsNew_ = false;  ///< The comparison has not been shown yet.
  /// If it is set, --view wins over the Query view, which flags such as --queries open.
  bool viewIsChosen_ = false;
};

}  // namespace batchscope::gui
