#include "app/gui/workspaces/trtllm_workspace.h"

#include <algorithm>
#include <set>

#include <QLineEdit>

#include "engine/check/check.h"
#include "engine/core/text.h"
#include "engine/formats/output_file.h"
#include "engine/formats/write_tensors.h"
#include "engine/trtllm/report.h"
#include "engine/trtllm/trtllm.h"
#include "widgets/common/layouts.h"
#include "widgets/common/plain_text.h"
#include "widgets/trtllm/beams_details.h"
#include "widgets/trtllm/beams_navigator.h"

namespace batchscope::gui {
namespace {

using widgets::shown;

constexpr const char* scanJob = "trtllm scan";
constexpr const char* resolveJob = "trtllm resolve";

auto identityOf(const Finding& finding) {
  return std::tuple(finding.rule->id, finding.tensor, finding.field);
}

/// Appends the path to a finding's message, since the list has no column for it. The folders that
/// paths have in common are left out.
Finding withPathInMessage(Finding finding, const std::string& resources) {
  std::string path = trtllm::pathBelow(resources, finding.tensor);
  for (const std::string_view folder : {trtllm::enginesFolder, trtllm::dataFolder}) {
    path = trtllm::pathBelow(folder, path);
  }
  finding.message += " — " + path;
  return finding;
}

Vocabulary trtllmVocabulary() {
  using enum widgets::Move;
  return {.element = Workspace::tr("Token"),
          .segment = Workspace::tr("Prompt"),
          .placePrompt = Workspace::tr("A prompt's number, or PROMPT,BEAM,STEP"),
          .lacks = {ZoomIn, ZoomOut, ZoomToTokens, FitAll, PanLeft, PanRight, NextHit, PreviousHit,
                    Back, Forward, ToggleCamera, WorstDifference, NextPeak, PreviousPeak, NextTurn,
                    PreviousTurn},
          .mouse = {{Workspace::tr("Click"), Workspace::tr("Select a token")},
                    {Workspace::tr("Wheel"), Workspace::tr("Scroll")}}};
}

}  // namespace

TrtllmWorkspace::TrtllmWorkspace(Document& document, JobRunner& jobs, QWidget* parent)
    : Workspace("trtllm", tr("TensorRT-LLM"), trtllmVocabulary(), parent),
      document_(document),
      jobs_(jobs),
      state_(new widgets::BeamsState(this)),
      page_(new widgets::TrtllmPage(*state_)),
      form_(new widgets::SpecForm(this)) {
  widgets::tightColumn(this)->addWidget(page_);
  form_->hide();
  setFocusProxy(page_);

  connect(&document, &Document::inputChanged, this, &TrtllmWorkspace::takeTree);
  for (const auto signal :
       {&Document::settingsChanged, &Document::batchChanged, &Document::specChanged}) {
    connect(&document, signal, this, &TrtllmWorkspace::refresh);
  }
  connect(form_, &widgets::SpecForm::edited, this, [this](const trtllm::ModelSpec& spec) {
    page_->showView("paths");
    choose({spec});
  });
  connect(&page_->tree(), &widgets::TreePane::chosen, this, &TrtllmWorkspace::choose);
  connect(&page_->paths(), &widgets::PathsPane::fileRequested, this,
          &TrtllmWorkspace::showInTensors);
  connect(page_, &widgets::TrtllmPage::packingRequested, this, &TrtllmWorkspace::showInPacking);
  connect(page_, &widgets::TrtllmPage::tokenizerAccepted, this,
          [this] { document_.useTokenizer(resolved_.tokenizerPath); });
  connect(state_, &widgets::BeamsState::selectionChanged, this, &Workspace::detailsChanged);
}

bool TrtllmWorkspace::showView(std::string_view name) {
  viewIsChosen_ = page_->showView(name);
  return viewIsChosen_;
}

Fit TrtllmWorkspace::fit() const {
  return fits() ? Fit::Fits : Fit::NoTab;
}

Controls TrtllmWorkspace::controls() const {
  Controls offered{.options = trtllm::overridingOptions(), .browser = form_};
  if (fits() && document_.locator().isSample) {
    offered.inapplicable = {&trtllm::promptsOption, &trtllm::resultsOption};
  }
  return offered;
}

Selected TrtllmWorkspace::selected() const {
  return {detailsOf(*state_), visited_ ? visited_->rule : nullptr,
          visited_ ? visited_->tensor : ""};
}

Exports TrtllmWorkspace::exports() {
  return {.tensors = writerIf(hasPrompts(), &TrtllmWorkspace::writeTensors),
          .table = writerIf(state_->results() != nullptr, &TrtllmWorkspace::writeTable)};
}

CliCommand TrtllmWorkspace::command() const {
  if (!page_->tree().isVisible()) {
    return commandOfSpec();
  }
  CliCommand scan{.name = "trtllm", .without = trtllm::specOptions()};
  scan.without.insert(scan.without.end(), {&trtllm::resultsOption, &options::tokenizer});
  return scan;
}

CliCommand TrtllmWorkspace::commandOfSpec() const {
  const Request request = request_.value_or(Request());
  return {.name = "trtllm",
          .settings = request.settings,
          .without = trtllm::specOptions(),
          .words = flagsOf(request.spec)};
}

Outcome TrtllmWorkspace::outcome() const {
  Outcome outcome{.wasChecked = scanned_ != nullptr,
                  .whatWasChecked = tr("The tree has not been checked yet."),
                  .problem = resolveProblem_.isEmpty() ? scanProblem_ : resolveProblem_,
                  .device = device_};
  std::vector<Finding> all = resolved_.findings;
  if (scanned_) {
    const trtllm::Scan& scan = scanned_->scan;
    outcome.headline = shown(scan.inventory.headline());
    outcome.coverage = scan.inventory.coverage();
    outcome.isVouchedFor = outcome.coverage.isWhole();
    outcome.whatWasChecked = sentenceOnJudged(outcome.coverage);
    outcome.unchecked = scan.verdicts.unchecked;
    // The scan's findings come first, so that the list keeps its order while the spec changes.
    all.insert(all.begin(), scan.verdicts.findings.begin(), scan.verdicts.findings.end());
  }
  std::set<decltype(identityOf(all.front()))> seen;
  const std::string resources = hasResult() ? state_->resolution()->pathOf("resources").path : ".";
  for (const Finding& finding : all) {
    if (seen.insert(identityOf(finding)).second) {
      outcome.findings.push_back(withPathInMessage(finding, resources));
    }
  }
  sortWorstFirst(outcome.findings);
  return outcome;
}

void TrtllmWorkspace::perform(widgets::Move move) {
  using widgets::Move;
  if (move == Move::Find) {
    page_->focusFilter();
  } else if (move == Move::NextView) {
    page_->showNextView();
  } else if (move == Move::NextFinding || move == Move::PreviousFinding) {
    visitNextFinding(move == Move::NextFinding ? 1 : -1);
  } else if (move == Move::TogglePack && hasPrompts()) {
    showInPacking(state_->resolution()->spec.packed ? trtllm::InputLayout::Packed
                                                    : trtllm::InputLayout::Padded);
  } else {
    performInBeams(move, *state_);
  }
}

void TrtllmWorkspace::showFinding(const Finding& finding) {
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): choosing replaces the findings
  const Finding wanted = finding;
  const bool isOfThisSpec =
      std::ranges::count(resolved_.findings, identityOf(wanted), identityOf) > 0;
  if (const auto choice = scanned_ && !isOfThisSpec
                              ? scanned_->pairings.choiceConcerning(wanted.tensor)
                              : std::nullopt) {
    choose(*choice);
  }
  visited_ = wanted;
  selectOffender(*state_, wanted);
  Q_EMIT detailsChanged();
}

void TrtllmWorkspace::writeTensors(const std::string& path) {
  submitExport(
      document_, jobs_, path,
      [tree = document_.tree(), resolution = state_->resolution(), path](const Context& context) {
        requireOtherFile(path, *tree, *resolution);
        formats::writeTensors(context, engineTensorsOf(context, *resolution), path);
      });
}

void TrtllmWorkspace::writeTable(const std::string& path) {
  submitFile(
      document_, jobs_, path,
      [tree = document_.tree(), resolution = state_->resolution(), loaded = document_.tokenizer(),
       path](const Context& /*context*/, formats::OutputFile& file) {
        requireOtherFile(path, *tree, *resolution);
        file.write(csvOfBeams(*resolution, loaded ? &loaded->tokenizer : nullptr));
      });
}

void TrtllmWorkspace::goTo(const std::string& place) {
  goToBeam(*state_, place);
  page_->setFocus();
}

trtllm::Resolution TrtllmWorkspace::Request::resolveIn(const Context& context,
                                                       const trtllm::ResourceTree& tree) const {
  return resolveSpec(context, tree, spec, settings,
                     tokenizer ? tokenizer->model.settings : Settings());
}

/// Returns only the settings that this workspace uses, so that a change to any other starts no
/// work.
Settings TrtllmWorkspace::settingsInUse() const {
  OptionList used = trtllm::overridingOptions();
  used.insert(used.end(), {&options::ignore, &options::maxBytes});
  return document_.userSettings().only(used);
}

void TrtllmWorkspace::takeTree(bool reloaded) {
  jobs_.drop(scanJob);
  jobs_.drop(resolveJob);
  scannedWith_.reset();
  request_.reset();
  if (!reloaded) {
    scanned_.reset();
    resolved_ = {};
    olderResults_.clear();
    visited_.reset();
    scanProblem_.clear();
    resolveProblem_.clear();
    state_->setResolution(nullptr, nullptr);
    page_->setPlaceholder(tr("Scanning the tree…"));
    page_->offerTokenizer({});
    page_->tree().filter().clear();
    page_->tree().showPairings(nullptr, tr("Scanning the tree…"));
    if (fits() && !std::exchange(viewIsChosen_, false)) {
      page_->showView(document_.spec() ? "paths" : "tree");
    }
    Q_EMIT outcomeChanged();
  }
  refresh();
}

void TrtllmWorkspace::choose(const trtllm::Choice& choice) {
  visited_.reset();
  olderResults_ = choice.olderResults;
  document_.setSpec(choice.spec);
}

void TrtllmWorkspace::refresh() {
  if (!fits()) {
    return;
  }
  if (const std::optional<trtllm::ModelSpec>& spec = document_.spec()) {
    Request request{*spec, settingsInUse(), document_.tokenizer()};
    if (!olderResults_.empty() && !request.settings.has(trtllm::resultsOption)) {
      request.settings.setText(trtllm::resultsOption, document_.tree()->placeOnDisk(olderResults_));
    }
    if (request != request_) {
      resolve(request);
    }
  }
  // The scan starts after the spec's job, which the user is waiting for.
  scan();
}

void TrtllmWorkspace::scan() {
  Settings settings = settingsInUse();
  settings.unset(trtllm::resultsOption);
  if (std::exchange(scannedWith_, settings) == settings) {
    return;
  }
  jobs_.submit(
      scanJob,
      [input = document_.input(),
       session = document_.session().with(settings)](const Context& context) {
        trtllm::Scan scan = trtllm::scanOf(session.check(context, input));
        trtllm::Pairings pairings = pairUp(scan);
        return std::make_shared<const Scanned>(Scanned{std::move(scan), std::move(pairings)});
      },
      [this](const std::shared_ptr<const Scanned>& scanned) { showScan(scanned); },
      [this](const QString& message) {
        scanned_.reset();
        scanProblem_ = message;
        page_->tree().showPairings(nullptr, tr("The tree was not scanned. Reload to try again."));
        if (!hasResult()) {
          page_->setPlaceholder(tr("Choose a preset to see its prompts and beams."));
        }
        Q_EMIT outcomeChanged();
      });
}

void TrtllmWorkspace::showScan(const std::shared_ptr<const Scanned>& scanned) {
  scanned_ = scanned;
  scanProblem_.clear();
  device_ = deviceAndTime(jobs_);
  form_->setModels(scanned->scan.inventory.models());
  page_->tree().showPairings({scanned, &scanned->pairings},
                             tr("This tree has no engines and no results yet. Paths shows where a "
                                "spec would look for them."));
  if (!document_.spec()) {
    choose(scanned->pairings.firstSight());
  }
  Q_EMIT outcomeChanged();
}

void TrtllmWorkspace::resolve(const Request& request) {
  request_ = request;
  form_->showSpec(request.spec);
  page_->tree().showSpec(request.spec);
  jobs_.submit(
      resolveJob,
      [tree = document_.tree(), request](const Context& context) {
        auto resolution =
            std::make_shared<const trtllm::Resolution>(request.resolveIn(context, *tree));
        return Resolved{resolution, withoutIgnored(resolution->verdicts.findings, request.settings),
                        tokenizerPlaceOf(*tree, request.spec)};
      },
      [this, request](const Resolved& resolved) { showResolved(request, resolved); },
      [this](const QString& message) {
        resolved_ = {};
        resolveProblem_ = message;
        state_->setResolution(nullptr, nullptr);
        page_->setPlaceholder(tr("This spec was not resolved. Reload to try again."));
        Q_EMIT outcomeChanged();
      });
}

void TrtllmWorkspace::showResolved(const Request& request, const Resolved& resolved) {
  const bool isFirst = !hasResult();
  resolved_ = resolved;
  resolveProblem_.clear();
  state_->setResolution(resolved.resolution, request.tokenizer);
  page_->paths().showPaths(*document_.tree(), *resolved.resolution,
                           shown(commandLineOf(document_, commandOfSpec())));
  const bool isInUse = request.tokenizer && request.tokenizer->source == resolved.tokenizerPath;
  page_->offerTokenizer(isInUse ? QString() : shown(resolved.tokenizerPath));
  if (visited_) {
    selectOffender(*state_, *visited_);
  }
  if (isFirst && isVisible()) {
    page_->setFocus();
  }
  Q_EMIT outcomeChanged();
  Q_EMIT detailsChanged();
}

void TrtllmWorkspace::visitNextFinding(int direction) {
  const std::vector<Finding> findings = outcome().findings;
  const int64_t count = std::ssize(findings);
  if (count == 0) {
    return;
  }
  const auto last =
      visited_ ? std::ranges::find(findings, identityOf(*visited_), identityOf) : findings.end();
  const int64_t from = last == findings.end() && direction > 0 ? -1 : last - findings.begin();
  showFinding(findings[(from + direction + count) % count]);
}

void TrtllmWorkspace::showInPacking(trtllm::InputLayout layout) {
  if (request_) {
    const auto make = [tree = document_.tree(), request = *request_, layout](
                          const Context& context, const session::Session& /*session*/) {
      return dumpOfEngineInput(context, request.resolveIn(context, *tree), layout);
    };
    document_.openInner({.make = make, .area = "packing"});
  }
}

void TrtllmWorkspace::showInTensors(const std::string& path) {
  const auto make = [tree = document_.tree(), path](const Context& context,
                                                    const session::Session& session) {
    return dumpOfFile(*tree, path, session.settings().only({&options::maxBytes}), context.progress);
  };
  document_.openInner({.make = make, .area = "tensors"});
}

}  // namespace batchscope::gui
