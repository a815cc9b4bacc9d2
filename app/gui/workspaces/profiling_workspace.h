#pragma once

#include <memory>
#include <optional>

#include "app/gui/workspaces/profiling_queries.h"
#include "app/gui/workspaces/workspace.h"
#include "engine/check/check.h"
#include "widgets/profiling/curve_browser.h"
#include "widgets/profiling/profiling_page.h"

namespace batchscope::gui {

class ProfilingWorkspace final : public Workspace {
  Q_OBJECT

 public:
  ProfilingWorkspace(Document& document, JobRunner& jobs, QWidget* parent = nullptr);

  const Area& area() const override { return areaNamed("profiling"); }

  QString title() const override { return tr("Profiling"); }

  bool isOffered(const Document& /*document*/) const override { return fits(); }

  bool fits() const override { return document_.profile() != nullptr; }

  QWidget* browser() const override { return browser_; }

  bool hasResult() const override { return state_->survey() != nullptr; }

  bool hasTensors() const override { return false; }

  bool hasTable() const override { return hasFigure(); }

  bool hasFigure() const override { return !state_->drawn().empty(); }

  OptionList options() const override;
  OptionList inapplicableOptions(const Settings& settings) const override;
  const Rule* selectedRule() const override;
  std::string selectedTensor() const override;
  QString placePrompt() const override;
  Vocabulary vocabulary() const override;
  Outcome outcome() const override;
  CliCommand command() const override;
  widgets::Details details() const override;
  void perform(widgets::Move move) override;
  void showFinding(const Finding& finding) override;
  void exportTable(const std::string& path) override;
  void exportFigure(const std::string& path) override;
  bool showView(std::string_view name) override;
  void goTo(const std::string& place) override;

 private:
  void takeProfile(bool reloaded);
  void takeSettings();
  void survey();
  void showSurvey(const std::shared_ptr<const profiling::Survey>& survey,
                  const BatchReport& report);
  void compare(bool showsIt);
  void trace();
  bool isDatabase() const;

  Document& document_;
  JobRunner& jobs_;
  widgets::ProfilingState* state_;
  widgets::ProfilingPage* page_;
  widgets::CurveBrowser* browser_;
  ProfilingQueries* queries_;
  Outcome outcome_;
  Settings checkedWith_;
  profiling::TraceRequest traced_;
  bool isNew_ = false;       ///< the profile has not been shown yet
  bool otherIsNew_ = false;  ///< likewise the comparison
};

}  // namespace batchscope::gui
