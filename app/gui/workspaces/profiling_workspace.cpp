#include "app/gui/workspaces/profiling_workspace.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include "app/gui/workspaces/figure_file.h"
#include "engine/core/error.h"
#include "engine/formats/output_file.h"
#include "engine/profiling/declarations.h"
#include "engine/profiling/loading/shelf.h"
#include "widgets/common/layouts.h"
#include "widgets/common/plain_text.h"
#include "widgets/profiling/profiling_details.h"
#include "widgets/profiling/profiling_navigator.h"
#include "widgets/profiling/set_styles.h"

namespace batchscope::gui {
namespace {

using widgets::ProfilingState;
using widgets::ProfilingView;

constexpr const char* surveyJob = "profiling survey";
constexpr const char* comparisonJob = "profiling comparison";
constexpr const char* traceJob = "profiling traces";

/// Puts the table's name before each message about a row. The list has no column for the table, and
/// a row's number means nothing without it.
std::vector<Finding> withTableNames(std::vector<Finding> findings) {
  for (Finding& finding : findings) {
    if (finding.row) {
      finding.message = finding.tensor + ": " + finding.message;
    }
  }
  return findings;
}

Vocabulary profilingVocabulary() {
  using enum widgets::Move;
  return {.element = Workspace::tr("Point"),
          .segment = Workspace::tr("Curve"),
          .placePrompt = Workspace::tr("A row's number, a table's name, or TABLE:ROW"),
          .lacks = {NextHit, PreviousHit, TogglePack, ToggleCamera, FirstDifference,
                    WorstDifference, NextPeak, PreviousPeak, NextTurn, PreviousTurn},
          .mouse = {{Workspace::tr("Click"), Workspace::tr("Select a point")},
                    {Workspace::tr("Drag"), Workspace::tr("Pan")},
                    {Workspace::tr("Wheel"), Workspace::tr("Zoom")}}};
}

}  // namespace

ProfilingWorkspace::ProfilingWorkspace(Document& document, JobRunner& jobs, QWidget* parent)
    : Workspace("profiling", tr("Profiling"), profilingVocabulary(), parent),
      document_(document),
      jobs_(jobs),
      state_(new ProfilingState(this)),
      page_(new widgets::ProfilingPage(*state_)),
      browser_(new widgets::CurveBrowser(*state_, this)),
      queries_(new ProfilingQueries(document, jobs, *state_, *page_)),
      estimates_(new ProfilingEstimates(document, jobs, *state_, *page_)) {
  widgets::tightColumn(this)->addWidget(page_);
  browser_->hide();
  setFocusProxy(page_);

  connect(&document, &Document::dumpChanged, this, &ProfilingWorkspace::takeProfile);
  connect(&document, &Document::settingsChanged, this, &ProfilingWorkspace::takeSettings);
  connect(&document, &Document::otherChanged, this, [this](bool reloaded) { compare(!reloaded); });
  connect(state_, &ProfilingState::plotChanged, this, &ProfilingWorkspace::trace);
  connect(state_, &ProfilingState::rowChanged, this, &Workspace::detailsChanged);
  connect(state_, &ProfilingState::viewChanged, this, &Workspace::detailsChanged);
  connect(&state_->estimates(), &widgets::EstimateState::viewChanged, this,
          &Workspace::detailsChanged);
  connect(queries_, &ProfilingQueries::failed, this, &Workspace::failed);
  connect(estimates_, &ProfilingEstimates::failed, this, &Workspace::failed);
  connect(&browser_->shelf(), &widgets::ShelfChooser::entryChosen, this,
          &ProfilingWorkspace::openShelfEntry);
  connect(&browser_->shelf(), &widgets::ShelfChooser::counterpartChosen, this,
          [this](const std::string& path) {
            if (path.empty()) {
              document_.stopComparing();
            } else {
              document_.compareWith({path});
            }
          });
  connect(page_, &widgets::ProfilingPage::otherRequested, this, &Workspace::otherRequested);
  connect(page_, &widgets::ProfilingPage::columnsChosen, this, [this](Settings settings) {
    settings.fillFrom(document_.userSettings());
    document_.replaceSettings(std::move(settings));
  });
}

const Rule* ProfilingWorkspace::selectedRule() const {
  const std::optional<int64_t> row = state_->place().row;
  const auto found = std::ranges::find_if(outcome_.findings, [&](const Finding& finding) {
    return row && finding.tensor == state_->table().name &&
           std::ranges::binary_search(finding.offenders, *row);
  });
  return found != outcome_.findings.end() ? found->rule : nullptr;
}

Fit ProfilingWorkspace::fit() const {
  return fits() ? Fit::Fits : Fit::NoTab;
}

Controls ProfilingWorkspace::controls() const {
  using namespace profiling;
  Controls offered{.options = isDatabase() ? lookUpOptions()
                                           : OptionList{&xOption, &yOption, &unitOption,
                                                        &groupOption, &methodOption},
                   .browser = browser_};
  const Layout layout = fits() ? document_.profile()->layout : Layout::Unknown;
  if (document_.userSettings().has(tableOption) && layout != Layout::Shelf) {
    offered.options.push_back(&tableOption);
  }
  if (layout != Layout::Tidy && !document_.userSettings().has(yOption)) {
    offered.inapplicable = {&unitOption, &groupOption};
  }
  return offered;
}

Selected ProfilingWorkspace::selected() const {
  return {detailsOf(*state_), selectedRule(), state_->hasTable() ? state_->table().name : ""};
}

Exports ProfilingWorkspace::exports() {
  return {.table = writerIf(!state_->drawn().empty(), &ProfilingWorkspace::writeTable),
          .figure = writerIf(!state_->drawn().empty(), &ProfilingWorkspace::writeFigure)};
}

CliCommand ProfilingWorkspace::command() const {
  if (state_->showsEstimates()) {
    return estimates_->command();
  }
  if (state_->view() == ProfilingView::Query && isDatabase()) {
    return queries_->command();
  }
  if (state_->view() == ProfilingView::Compare && document_.otherProfile()) {
    return {.name = "diff"};
  }
  return {.name = state_->view() == ProfilingView::Accuracy ? "accuracy" : "check"};
}

Outcome ProfilingWorkspace::outcome() const {
  return outcome_;
}

void ProfilingWorkspace::perform(widgets::Move move) {
  using widgets::Move;
  if (move == Move::Find) {
    browser_->focusFilter();
  } else if (move == Move::NextView) {
    page_->showNextView();
  } else if (!state_->hasTable()) {
    return;
  } else if (move == Move::NextFinding || move == Move::PreviousFinding) {
    stepThroughFindings(*state_, outcome_.findings, move == Move::NextFinding ? 1 : -1);
  } else {
    performInProfile(move, *state_);
  }
}

void ProfilingWorkspace::showFinding(const Finding& finding) {
  if (!hasResult()) {
    return;
  }
  const std::optional<int64_t> table = state_->survey()->tableNamed(finding.tensor);
  if (!table) {
    state_->setView(ProfilingView::Mapping);
    page_->mapping().showEntryAbout(finding.tensor);
  } else if (finding.row) {
    state_->setView(ProfilingView::Rows);
    state_->selectRow(*table, *finding.row);
  } else {
    state_->chooseTable(*table);
  }
}

bool ProfilingWorkspace::showView(std::string_view name) {
  static constexpr std::array<std::string_view, 5> names{"rows", "query", "accuracy", "compare",
                                                         "mapping"};
  const auto* found = std::ranges::find(names, name);
  if (found != names.end()) {
    state_->setView(static_cast<ProfilingView>(found - names.begin()));
    viewIsChosen_ = true;
  }
  return found != names.end();
}

void ProfilingWorkspace::goTo(const std::string& place) {
  if (state_->hasTable()) {
    goToTableRow(*state_, place);
  }
}

void ProfilingWorkspace::writeTable(const std::string& path) {
  std::vector<std::string> names;
  for (const widgets::DrawnSet& drawn : state_->drawn()) {
    names.push_back(fullNameOfSet(*state_, drawn).toStdString());
  }
  profiling::TraceRequest request = state_->wantedTraces();
  request.from = state_->wholeStretch().from;
  request.to = state_->wholeStretch().to;
  if (request.methods.empty()) {
    request.methods = {state_->lookUpMethod()};
  }
  submitFile(document_, jobs_, path,
             [request, profile = document_.profile(), names, path](const Context& context,
                                                                   formats::OutputFile& file) {
               for (const profiling::Table& table : profile->tables) {
                 formats::requireOtherFile(
                     path, std::filesystem::path(profile->source) / (table.name + ".csv"));
               }
               for (const profiling::ShelfEntry& entry : profile->shelf) {
                 formats::requireOtherFile(path, entry.path);
               }
               file.write(traceCurves(context, request).toCsv(names));
             });
}

void ProfilingWorkspace::writeFigure(const std::string& path) {
  try {
    formats::requireOtherFile(path, document_.input().name);
    saveFigure(page_->plot(), page_->plotTitle(), path);
    Q_EMIT exported(tr("Wrote %1").arg(widgets::shown(path)));
  } catch (const Error& error) {
    Q_EMIT exportFailed(tr("%1 Nothing was exported.").arg(widgets::shown(explain(error))));
  }
}

void ProfilingWorkspace::takeProfile(bool reloaded) {
  for (const char* job : {surveyJob, comparisonJob, traceJob}) {
    jobs_.drop(job);
  }
  traced_ = {};
  if (!reloaded || !fits()) {
    isNew_ = true;
    outcome_ = {};
    page_->setPlaceholder(tr("Checking the tables…"));
    state_->setSurvey(nullptr, false);
    Q_EMIT outcomeChanged();
  }
  if (fits() && document_.profile()->isUnreadShelf()) {
    openShelfEntry(
        widgets::firstEntryToShow(chosenEntriesOf(*document_.profile(), document_.userSettings()))
            .name);
  } else if (fits()) {
    survey();
  }
}

/// The file is read by opening the folder again, with --table naming it.
void ProfilingWorkspace::openShelfEntry(const std::string& name) {
  const std::vector<profiling::ShelfEntry>& shelf = document_.profile()->shelf;
  const auto chosen = std::ranges::find(shelf, name, &profiling::ShelfEntry::name);
  const auto other =
      std::ranges::find(shelf, document_.otherLocator().name, &profiling::ShelfEntry::path);
  if (document_.isComparing() && chosen != shelf.end() && other != shelf.end() &&
      (other == chosen || other->op() != chosen->op())) {
    document_.stopComparing();
  }
  document_.changeSetting(profiling::tableOption, {name});
}

void ProfilingWorkspace::takeSettings() {
  if (!hasResult()) {
    return;
  }
  const Settings& settings = document_.userSettings();
  state_->setLookUpSettings(settings);
  if (settings.text(options::ignore) != checkedWith_.text(options::ignore)) {
    survey();
  } else {
    queries_->refresh();
    estimates_->takeSettings();
  }
}

void ProfilingWorkspace::survey() {
  checkedWith_ = document_.userSettings();
  jobs_.submit(
      surveyJob,
      [input = document_.input(), session = document_.session()](const Context& context) {
        return std::pair{
            std::make_shared<const profiling::Survey>(surveyOf(context, input.profile)),
            session.check(context, input).batches.front()};
      },
      [this](const auto& result) { showSurvey(result.first, result.second); },
      [this](const QString& message) {
        outcome_ = {.problem = message};
        page_->setPlaceholder(message);
        state_->setSurvey(nullptr, false);
        Q_EMIT outcomeChanged();
      });
}

void ProfilingWorkspace::showSurvey(const std::shared_ptr<const profiling::Survey>& survey,
                                    const BatchReport& report) {
  const Settings& settings = document_.userSettings();
  outcome_ = {
      .headline = widgets::shown(survey->profile->summary().headline()),
      .wasChecked = true,
      .coverage = report.coverage(),
      .isVouchedFor = report.coverage().isWhole(),
      .findings = survey->tables.size() > 1 ? withTableNames(report.findings) : report.findings,
      .whatWasChecked = sentenceOnJudged(report.coverage()),
      .unchecked = report.unchecked,
      .device = deviceAndTime(jobs_)};
  if (survey->profile->layout == profiling::Layout::Unknown) {
    outcome_ = {.whatWasChecked = tr("Nothing is checked until the columns are chosen.")};
  } else if (settings.has(profiling::whereOption)) {
    outcome_.headline +=
        tr(" · only where %1").arg(widgets::shown(settings.text(profiling::whereOption)));
  }
  state_->setLookUpSettings(settings);
  state_->setSurvey(survey, !isNew_);
  if (std::exchange(isNew_, false)) {
    page_->setFocus();
    const ProfilingView before = state_->view();
    queries_->startFromSettings();
    estimates_->startFromSettings();
    if (std::exchange(viewIsChosen_, false)) {
      state_->setView(before);
    }
  }
  compare(false);
  queries_->refresh();
  Q_EMIT controlsChanged();
}

void ProfilingWorkspace::compare(bool showsIt) {
  otherIsNew_ = document_.otherProfile() && (otherIsNew_ || showsIt);
  jobs_.drop(comparisonJob);
  if (!hasResult() || !document_.otherProfile()) {
    state_->setComparison(nullptr);
    return;
  }
  jobs_.submit(
      comparisonJob,
      [survey = state_->survey(), other = document_.otherProfile(),
       settings = document_.userSettings()](const Context& context) {
        return std::make_shared<const profiling::Comparison>(
            compareProfiles(*survey->profile, other, settings, context.progress));
      },
      [this](std::shared_ptr<const profiling::Comparison> comparison) {
        state_->setComparison(std::move(comparison));
        if (std::exchange(otherIsNew_, false)) {
          state_->setView(ProfilingView::Compare);
          showWorstCurve(*state_);
        }
      },
      [this](const QString& message) { Q_EMIT failed(message); });
}

void ProfilingWorkspace::trace() {
  profiling::TraceRequest wanted = state_->wantedTraces();
  if (wanted.sets.empty() || wanted == traced_) {
    return;
  }
  traced_ = std::move(wanted);
  jobs_.submit(
      traceJob,
      [request = traced_](const Context& context) { return traceCurves(context, request); },
      [this](profiling::Traces traces) { state_->setTraces(std::move(traces)); },
      [this](const QString& message) { Q_EMIT failed(message); });
}

bool ProfilingWorkspace::isDatabase() const {
  return fits() && document_.profile()->layout == profiling::Layout::Database;
}

}  // namespace batchscope::gui
