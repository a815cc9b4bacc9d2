#include "app/gui/workspaces/positions_workspace.h"

#include <algorithm>

#include <QVBoxLayout>

#include "app/gui/workspaces/picture_jobs.h"
#include "engine/core/text.h"
#include "engine/formats/write_tensors.h"
#include "engine/positions/check.h"
#include "engine/positions/compute.h"
#include "engine/positions/declarations.h"
#include "engine/positions/typed_layout.h"
#include "widgets/common/layouts.h"
#include "widgets/common/plain_text.h"
#include "widgets/positions/positions_details.h"
#include "widgets/positions/positions_navigator.h"
#include "widgets/positions/positions_page.h"

namespace batchscope::gui {
namespace {

constexpr const char* positionsJob = "positions";

Vocabulary positionsVocabulary() {
  using enum widgets::Move;
  return {.element = Workspace::tr("Token"),
          .segment = Workspace::tr("Segment"),
          .placePrompt = Workspace::tr("A slot, counted through all rows"),
          .lacks = {Find, NextHit, PreviousHit, TogglePack, ToggleCamera, WorstDifference, NextPeak,
                    PreviousPeak, NextTurn, PreviousTurn},
          .mouse = {{Workspace::tr("Click"), Workspace::tr("Select a token")},
                    {Workspace::tr("Drag"), Workspace::tr("Pan the curves, or turn the 3D view")},
                    {Workspace::tr("Shift+drag"), Workspace::tr("Pan the 3D view")},
                    {Workspace::tr("Wheel"), Workspace::tr("Zoom")}}};
}

}  // namespace

PositionsWorkspace::PositionsWorkspace(Document& document, JobRunner& jobs,
                                       widgets::SelectionModel& selection, QWidget* parent)
    : Workspace("positions", tr("Positions"), positionsVocabulary(), parent),
      document_(document),
      jobs_(jobs),
      state_(new widgets::PositionsState(selection, this)),
      page_(new widgets::PositionsPage(*state_)) {
  widgets::tightColumn(this)->addWidget(page_);
  setFocusProxy(page_);
  servePictures(state_->pictures(), jobs, "pictures of positions");

  connect(&document, &Document::dumpChanged, this, [this](bool reloaded) {
    jobs_.drop(positionsJob);
    page_->showLayout(document_.locator().layout);
    if (!reloaded) {
      choice_ = document_.locator().layout ? choice_ : positions::ViewChoice();
      showResult(nullptr, tr("Reading the batch…"));
    }
  });
  connect(&document, &Document::batchChanged, this, &PositionsWorkspace::recompute);
  connect(&document, &Document::intakeFailed, this,
          [this](const QString& message) { showResult(nullptr, message); });
  connect(&selection, &widgets::SelectionModel::changed, this, &Workspace::detailsChanged);
  connect(page_, &widgets::PositionsPage::choiceChanged, this,
          [this](const positions::ViewChoice& choice) {
            choice_ = choice;
            recompute();
          });
  connect(page_, &widgets::PositionsPage::layoutTyped, this, [this](const QString& text) {
    document_.open(session::Locator::ofLayout(text.isEmpty() ? std::string(positions::exampleLayout)
                                                             : text.toStdString()));
  });
}

bool PositionsWorkspace::fits() const {
  try {
    return document_.batch() && positions::hasPositionsToCheck(*document_.batch());
  } catch (const Error&) {
    // Two tensors could play one role. Computing the positions then reports that.
    return true;
  }
}

/// Returns whether the batch is a vision batch. A batch of text is none, even if the files beside
/// the tokenizer name a vision model.
bool PositionsWorkspace::leads() const {
  const auto isVisual = [](const intake::Field& field) {
    return field.tensor() != nullptr && field.tensor()->size() > 0 &&
           (field.name.ends_with("_grid_thw") ||
            (field.name.ends_with("position_ids") && field.tensor()->rank() == 3));
  };
  return fits() &&
         (document_.locator().layout || std::ranges::any_of(document_.batch()->fields, isVisual));
}

const Rule* PositionsWorkspace::selectedRule() const {
  if (const IndexRange tokens = state_->selectedTokens(); tokens.size() == 1) {
    for (const Finding& finding : state_->view()->findings) {
      if (widgets::anyWithin(finding.offenders, state_->prompt().slotsOfTokens(tokens))) {
        return finding.rule;
      }
    }
  }
  return nullptr;
}

Fit PositionsWorkspace::fit() const {
  if (!document_.dump() || document_.tree()) {
    return Fit::NoTab;
  }
  if (leads()) {
    return Fit::Leads;
  }
  return fits() ? Fit::Fits : Fit::Offered;
}

Selected PositionsWorkspace::selected() const {
  return {hasResult()
              ? widgets::detailsOf(*state_->view(), state_->tokenizer(), state_->selectedTokens())
              : widgets::Details(),
          selectedRule()};
}

Exports PositionsWorkspace::exports() {
  return {.tensors = writerIf(hasResult() && document_.batch(), &PositionsWorkspace::writeTensors)};
}

CliCommand PositionsWorkspace::command() const {
  const std::string& shown = state_->view()->shown.name;
  if (positions::variantNamed(shown) == nullptr) {
    return {.name = "check"};
  }
  return {.name = "positions", .settings = Settings().setText(positions::variantOption, shown)};
}

Outcome PositionsWorkspace::outcome() const {
  if (!hasResult()) {
    return outcomeWithoutView(document_);
  }
  const positions::PositionsView& view = *state_->view();
  const positions::Prompt& prompt = view.prompt;
  const std::string headline = fmt::format(
      "{} · {} · {} · {}", prompt.model.name, counted(std::ssize(prompt.sequences), "sequence"),
      counted(prompt.tokenCount(), "token"),
      counted(std::ranges::count_if(prompt.segments, &positions::Segment::isVision),
              "vision segment"));
  Outcome outcome = outcomeOfCheck(document_, headline, view.findings, view.unchecked, device_);
  // The verdict is green only if dumped position ids were compared, as in Packing it is only if
  // labels were judged.
  const auto isJudged = [this](const BatchEntry& entry) {
    const auto summary =
        entry.report ? entry.report->summary<positions::PositionsSummary>() : nullptr;
    return (summary && summary->wasCompared) ||
           (entry.report != document_.report() && entry.coverage().isWhole());
  };
  outcome.isVouchedFor = document_.report() && outcome.problem.isEmpty() &&
                         outcome.othersWithFindings == 0 &&
                         std::ranges::all_of(document_.batchesOfVerdict(), isJudged);
  return outcome;
}

void PositionsWorkspace::perform(widgets::Move move) {
  page_->perform(move);
}

void PositionsWorkspace::showFinding(const Finding& finding) {
  if (hasResult() && !finding.offenders.empty()) {
    goToPromptSlot(*state_, finding.offenders[0]);
  }
}

void PositionsWorkspace::goTo(const std::string& place) {
  if (!hasResult()) {
    return;
  }
  std::string digits = place;
  std::erase(digits, ',');
  const int64_t slots = state_->prompt().rows * state_->prompt().width;
  const int64_t slot = parseInteger(trimmed(digits)).value_or(-1);
  if (slot < 0 || slot >= slots) {
    fail("There is no slot \"{}\". Give one from 0 to {}.", place, slots - 1);
  }
  goToPromptSlot(*state_, slot);
}

void PositionsWorkspace::writeTensors(const std::string& path) {
  // The export uses the variant that is on screen.
  intake::Batch batch = *document_.batch();
  for (const positions::Numbered* numbered : {&state_->view()->against, &state_->view()->shown}) {
    if (positions::variantNamed(numbered->name) != nullptr) {
      batch.settings.setText(positions::variantOption, numbered->name);
    }
  }
  submitExport(document_, jobs_, path, [batch, path](const Context& context) {
    const auto computed = computePositions(context, batch, positions::Output::Tensors);
    if (!computed.isSound()) {
      fail("The position ids cannot be computed while the batch has errors.");
    }
    formats::writeTensors(context, computed.tensors, path);
  });
}

void PositionsWorkspace::showEvent(QShowEvent* /*event*/) {
  if (stale_) {
    recompute();
  }
}

void PositionsWorkspace::recompute() {
  jobs_.drop(positionsJob);
  stale_ = fits() && !isVisible();
  if (stale_ || !fits()) {
    showResult(
        nullptr,
        stale_ ? tr("Numbering…")
               : tr("This batch has no image or video grids, and no 3D position ids.\n\nName them "
                    "under Roles, or choose a model."));
    return;
  }
  jobs_.submit(
      positionsJob,
      [batch = document_.batch(), report = document_.report(),
       choice = choice_](const Context& context) {
        return aboutFile(batch->origin.file, [&] {
          return std::make_shared<const positions::PositionsView>(
              viewOfPositions(context, *batch, *report, choice));
        });
      },
      [this](std::shared_ptr<const positions::PositionsView> view) {
        device_ = deviceAndTime(jobs_, document_.checkMilliseconds());
        const bool empty = view->prompt.tokenCount() == 0;
        showResult(empty ? nullptr : std::move(view), tr("This batch is all padding."));
      },
      [this](const QString& message) { showResult(nullptr, message); });
}

void PositionsWorkspace::showResult(std::shared_ptr<const positions::PositionsView> view,
                                    const QString& reason) {
  const bool isFirst = view && !hasResult();
  page_->setPlaceholder(reason);
  state_->pictures().setSummary(
      view && document_.report() ? document_.report()->summary<pixels::PixelsSummary>() : nullptr);
  state_->setView(std::move(view), document_.tokenizer());
  if (isFirst && isVisible()) {
    page_->setFocus();
  }
  Q_EMIT outcomeChanged();
  Q_EMIT detailsChanged();
}

}  // namespace batchscope::gui
