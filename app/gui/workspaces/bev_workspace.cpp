#include "app/gui/workspaces/bev_workspace.h"

#include <array>

#include "engine/bev/compute.h"
#include "engine/check/check.h"
#include "engine/core/error.h"
#include "engine/formats/write_tensors.h"
#include "widgets/bev/bev_details.h"
#include "widgets/bev/bev_navigator.h"
#include "widgets/common/layouts.h"
#include "widgets/common/plain_text.h"

namespace batchscope::gui {
namespace {

constexpr const char* poolingJob = "bev pooling";
constexpr const char* picturesJob = "bev pictures";
constexpr const char* worstJob = "bev worst";

using SharedPictures = std::shared_ptr<const bev::Pictures>;

/// A batch on a trial grid is not the document's and has no report yet, so it is checked here.
bev::BevView poolingView(const Context& context, const intake::Batch& batch,
                         const BatchReport* report) {
  const bev::Problem problem = bev::problemToDraw(context, batch);
  if (report != nullptr) {
    return viewOfPooling(context, problem, *report);
  }
  return viewOfPooling(context, problem,
                       reportOf(checkProblem(context, problem), batch.origin, batch.settings));
}

Vocabulary bevVocabulary() {
  using enum widgets::Move;
  return {.element = Workspace::tr("Cell"),
          .segment = Workspace::tr("Camera or Interval"),
          .placePrompt = Workspace::tr("A cell, as Y,X or B,Z,Y,X, or its rank"),
          .lacks = {Find, NextHit, PreviousHit, TogglePack, NextPeak, PreviousPeak, NextTurn,
                    PreviousTurn},
          .mouse = {{Workspace::tr("Click"), Workspace::tr("Select a cell, a pixel or a point")},
                    {Workspace::tr("Drag"), Workspace::tr("Pan")},
                    {Workspace::tr("Wheel"), Workspace::tr("Zoom")}}};
}

}  // namespace

BevWorkspace::BevWorkspace(Document& document, JobRunner& jobs, QWidget* parent)
    : Workspace("bev", tr("BEV"), bevVocabulary(), parent),
      document_(document),
      jobs_(jobs),
      state_(new widgets::BevState(this)),
      page_(new widgets::BevPage(*state_)) {
  widgets::tightColumn(this)->addWidget(page_);
  setFocusProxy(page_);

  connect(&document, &Document::dumpChanged, this, [this](bool reloaded) {
    trialBounds_ = {};
    if (!reloaded) {
      state_->forget();
      showResult(nullptr, nullptr, tr("Reading the batch…"));
    }
    for (const char* job : {poolingJob, picturesJob, worstJob}) {
      jobs_.drop(job);
    }
  });
  connect(&document, &Document::batchChanged, this, &BevWorkspace::recompute);
  connect(&document, &Document::intakeFailed, this,
          [this](const QString& message) { showResult(nullptr, nullptr, message); });
  connect(&jobs, &JobRunner::busyChanged, this, &BevWorkspace::catchUp);
  connect(state_, &widgets::BevState::choiceChanged, this, &BevWorkspace::catchUp);
  connect(state_, &widgets::BevState::focusChanged, this, &Workspace::detailsChanged);
  connect(page_, &widgets::BevPage::worstRequested, this, &BevWorkspace::findWorst);
  connect(page_, &widgets::BevPage::cureRequested, this,
          [this](const Cure& cure) { document_.changeSetting(*cure.option, {cure.value}); });
  connect(page_, &widgets::BevPage::boundsChosen, this, &BevWorkspace::tryBounds);
  connect(page_, &widgets::BevPage::trialEnded, this, &BevWorkspace::endTrial);
  connect(&document, &Document::settingsChanged, this, [this] {
    // A bound that is typed takes over from the sliders.
    if (document_.batch() && std::ranges::any_of(bev::boundOptions, [this](const Option* option) {
          return document_.userSettings().has(*option) &&
                 document_.userSettings().text(*option) !=
                     document_.batch()->settings.text(*option);
        })) {
      trialBounds_ = {};
    }
  });
  connect(state_, &widgets::BevState::worstWanted, this, &BevWorkspace::findWorst);
}

bool BevWorkspace::fits() const {
  return document_.batch() && bev::hasBevInput(*document_.batch());
}

const Rule* BevWorkspace::selectedRule() const {
  const std::optional<Finding>& finding = state_->marks().finding;
  return finding ? finding->rule : nullptr;
}

Fit BevWorkspace::fit() const {
  if (!document_.dump() || document_.tree()) {
    return Fit::NoTab;
  }
  return fits() ? Fit::Fits : Fit::Offered;
}

Controls BevWorkspace::controls() const {
  return {.options = bev::inputOptions(), .roles = area().roles};
}

Selected BevWorkspace::selected() const {
  return {hasResult() ? detailsOf(*state_) : widgets::Details(), selectedRule()};
}

Exports BevWorkspace::exports() {
  return {.tensors = writerIf(hasResult() && document_.batch(), &BevWorkspace::writeTensors)};
}

CliCommand BevWorkspace::command() const {
  // On a trial grid, the dump's own results are not judged.
  const bool isTrial = !trialBounds_.given().empty();
  const bool judges =
      worstOf(view_->findings) > Severity::Info || state_->choice().page == bev::Page::Compare;
  CliCommand command{.name = judges && !isTrial ? "check" : "bev", .settings = trialBounds_};
  if (isTrial && document_.batch() && document_.batch()->has("ranks_bev")) {
    command.settings.setText(bev::rebuildOption, "true");
  }
  if (const std::vector<int64_t>& cells = state_->focus().cells; cells.size() == 1) {
    const auto [sample, z, y, x] = state_->grid().placeOf(cells.front());
    command.settings.setText(bev::cellOption, fmt::format("{},{},{},{}", sample, z, y, x));
  }
  return command;
}

Outcome BevWorkspace::outcome() const {
  if (!view_) {
    return outcomeWithoutView(document_);
  }
  return outcomeOfCheck(document_, view_->summary.headline(), view_->findings, view_->unchecked,
                        device_);
}

void BevWorkspace::perform(widgets::Move move) {
  if (move == widgets::Move::WorstDifference) {
    findWorst();
  } else if (hasResult()) {
    performInBev(move, *state_);
  }
}

void BevWorkspace::showFinding(const Finding& finding) {
  if (hasResult()) {
    state_->showOffender(finding, 0);
  }
}

bool BevWorkspace::showView(std::string_view name) {
  static constexpr std::array<std::string_view, 4> names{"map", "side", "compare", "intervals"};
  const auto* found = std::ranges::find(names, name);
  if (found != names.end()) {
    state_->choose(&bev::Choice::page, static_cast<bev::Page>(found - names.begin()));
  }
  return found != names.end();
}

void BevWorkspace::goTo(const std::string& place) {
  if (hasResult()) {
    goToCell(*state_, place);
  }
}

void BevWorkspace::writeTensors(const std::string& path) {
  submitExport(document_, jobs_, path, [batch = shownBatch(), path](const Context& context) {
    const bev::Computed computed = computePooling(context, batch, bev::Output::Tensors);
    if (!computed.isSound()) {
      fail("Nothing can be pooled until this is mended: {}.", computed.findings.front().message);
    }
    formats::writeTensors(context, computed.tensors, path);
  });
}

void BevWorkspace::showEvent(QShowEvent* /*event*/) {
  if (stale_) {
    recompute();
  }
}

void BevWorkspace::recompute() {
  trialHasMoved_ = false;
  const bool isTrial = !trialBounds_.given().empty();
  page_->showTrial(isTrial);
  stale_ = fits() && !isVisible();
  if (stale_ || !fits()) {
    showResult(nullptr, nullptr,
               stale_ ? tr("Pooling…")
                      : tr("This dump has no ranks_bev, and no camera calibration.\n\nName them "
                           "under Roles, or open the sample “Six cameras on a street”."));
    jobs_.drop(poolingJob);
  } else {
    jobs_.submit(
        poolingJob,
        [batch = shownBatch(), report = isTrial ? nullptr : document_.report(),
         choice = state_->wanted()](const Context& context) {
          return aboutFile(batch.origin.file, [&] {
            const auto view =
                std::make_shared<const bev::BevView>(poolingView(context, batch, report.get()));
            return std::pair{view, view->summary.isKnown ? std::make_shared<const bev::Pictures>(
                                                               picturesOf(context, *view, choice))
                                                         : SharedPictures()};
          });
        },
        [this, isTrial](const auto& result) {
          device_ = deviceAndTime(jobs_, isTrial ? 0 : document_.checkMilliseconds());
          showResult(
              result.first, result.second,
              tr("The shapes do not fit together, so nothing can be pooled. See the finding."));
        },
        [this](const QString& message) { showResult(nullptr, nullptr, message); });
  }
  jobs_.drop(picturesJob);
  jobs_.drop(worstJob);
}

/// Starts the work that the newest choice calls for, once the job before it is done. A job that is
/// replaced delivers nothing, so a slider that restarted it at every step would show nothing until
/// it stopped.
void BevWorkspace::catchUp() {
  if (jobs_.isBusy() || !hasResult()) {
    return;
  }
  if (trialHasMoved_) {
    recompute();
  } else if (const bev::Choice choice = state_->wanted();
             choice != state_->choice() && choice != failedChoice_) {
    jobs_.submit(
        picturesJob,
        [view = view_, choice, earlier = state_->pictures()](const Context& context) {
          return std::make_shared<const bev::Pictures>(
              picturesOf(context, *view, choice, &earlier));
        },
        [this](SharedPictures pictures) { state_->setResult(view_, std::move(pictures)); },
        [this, choice](const QString& message) {
          failedChoice_ = choice;
          Q_EMIT failed(message);
        });
  }
}

intake::Batch BevWorkspace::shownBatch() const {
  return trialBounds_.given().empty() ? *document_.batch()
                                      : bev::onTrialGrid(*document_.batch(), trialBounds_);
}

void BevWorkspace::tryBounds(const Settings& bounds) {
  const Settings earlier = std::exchange(trialBounds_, bounds);
  trialBounds_.fillFrom(earlier);
  trialHasMoved_ = true;
  catchUp();
}

void BevWorkspace::endTrial(bool keeps) {
  Settings settings = std::exchange(trialBounds_, {});
  if (!keeps) {
    recompute();
    return;
  }
  settings.fillFrom(document_.userSettings());
  if (document_.batch() && document_.batch()->has("ranks_bev")) {
    settings.setText(bev::rebuildOption, "true");
  }
  document_.replaceSettings(std::move(settings));
}

void BevWorkspace::findWorst() {
  if (!hasResult() || pairsOf(*view_).empty()) {
    return;
  }
  const bev::Pair pair = state_->wanted().pair;
  jobs_.submit(
      worstJob,
      [view = view_, pair](const Context& context) {
        return worstDifference(context, *view, pair);
      },
      [this, pair](const std::optional<bev::PairElement>& worst) {
        state_->choose(&bev::Choice::page, bev::Page::Compare);
        if (worst) {
          state_->show(whereaboutsOf(pair, *worst));
        }
      },
      [this](const QString& message) { Q_EMIT failed(message); });
}

void BevWorkspace::showResult(std::shared_ptr<const bev::BevView> view, SharedPictures pictures,
                              const QString& reason) {
  const bool isFirst = pictures && !hasResult();
  view_ = std::move(view);
  failedChoice_.reset();
  if (!pictures) {
    // A trial ends here, since without the views there would be no button to end it with.
    trialBounds_ = {};
    jobs_.drop(worstJob);
  }
  page_->setPlaceholder(reason);
  state_->setResult(view_, std::move(pictures));
  if (isFirst && isVisible()) {
    page_->setFocus();
  }
  Q_EMIT outcomeChanged();
}

}  // namespace batchscope::gui
