#include "app/gui/workspaces/plan_workspace.h"

#include <QLabel>
#include <QStackedLayout>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/formats/write_tensors.h"
#include "engine/intake/roles.h"
#include "engine/plan/declarations.h"
#include "widgets/common/plain_text.h"
#include "widgets/plan/plan_page.h"

namespace batchscope::gui {
namespace {

constexpr const char* planJob = "plan";

/// Prefers the lengths of the batch's sequences to a tensor of lengths, unless --map names one. A
/// batch's own `seq_lens` may be padded with negative numbers.
plan::Lengths lengthsToPlan(const Context& context, const Dump& dump, const intake::Batch& batch) {
  const intake::Field* named = batch.find(plan::lengthsRole);
  if (batch.find(intake::roles::ids) != nullptr && (named == nullptr || !named->isMapped)) {
    return plan::lengthsOfBatch(context, batch);
  }
  return plan::findLengths(context, dump, batch.settings, [&batch] { return batch; });
}

Vocabulary planVocabulary() {
  using enum widgets::Move;
  return {.element = Workspace::tr("Row"),
          .placePrompt = Workspace::tr("A row of the strategy to export"),
          .lacks = {ZoomIn,          ZoomOut,        ZoomToTokens,    FitAll,       PanLeft,
                    PanRight,        FrameSelection, PreviousSegment, NextSegment,  PreviousFinding,
                    NextFinding,     Find,           PreviousHit,     NextHit,      Back,
                    Forward,         NextView,       TogglePack,      ToggleCamera, FirstDifference,
                    WorstDifference, NextPeak,       PreviousPeak,    NextTurn,     PreviousTurn},
          .mouse = {
              {Workspace::tr("Click"), Workspace::tr("Select a row, or a capacity on the curve")}}};
}

}  // namespace

PlanWorkspace::PlanWorkspace(Document& document, JobRunner& jobs, QWidget* parent)
    : Workspace("plan", tr("Plan"), planVocabulary(), parent),
      document_(document),
      jobs_(jobs),
      page_(new widgets::PlanPage),
      placeholder_(widgets::placeholderLabel()),
      pages_(new QStackedLayout(this)) {
  placeholder_->setMargin(4 * fontMetrics().height());
  pages_->addWidget(placeholder_);
  pages_->addWidget(page_);
  setFocusProxy(page_);

  connect(&document, &Document::dumpChanged, this, [this] {
    jobs_.drop(planJob);
    showPlan(nullptr);
  });
  connect(&document, &Document::inputChanged, this, &Workspace::controlsChanged);
  connect(&document, &Document::batchChanged, this, &PlanWorkspace::replan);
  connect(&document, &Document::datasetLengthsChanged, this, &PlanWorkspace::replan);
  connect(&document, &Document::intakeFailed, this,
          [this](const QString& message) { showPlan(nullptr, message); });
  connect(&page_->bins(), &widgets::BinsView::selectionChanged, this, &Workspace::detailsChanged);
  connect(page_, &widgets::PlanPage::capacityChosen, this, [this](int64_t capacity) {
    document_.changeSetting(plan::capacityOption, {std::to_string(capacity)});
  });
}

Fit PlanWorkspace::fit() const {
  if (document_.input().dataset) {
    return Fit::Useful;
  }
  if (!document_.dump() || document_.tree()) {
    return Fit::NoTab;
  }
  const bool fits =
      plan::namesLengths(*document_.dump()) || document_.userSettings().has(plan::capacityOption);
  if (fits) {
    return Fit::Fits;
  }
  return document_.batch() && document_.batch()->find(intake::roles::ids) != nullptr ? Fit::Useful
                                                                                     : Fit::Offered;
}

Controls PlanWorkspace::controls() const {
  Controls offered = Workspace::controls();
  // The lengths of a dataset are those of its samples, and need no role.
  if (document_.input().dataset) {
    offered.roles.clear();
  }
  return offered;
}

Selected PlanWorkspace::selected() const {
  return {page_->bins().details()};
}

Exports PlanWorkspace::exports() {
  return {.tensors = writerIf(hasResult(), &PlanWorkspace::writeTensors)};
}

CliCommand PlanWorkspace::command() const {
  Settings settings = Settings().set(plan::capacityOption, view_->summary.rules.capacity);
  if (const std::optional<DatasetLengths>& lengths = document_.datasetLengths();
      lengths && !lengths->split.empty()) {
    settings.setText(options::batch, lengths->split);
  }
  return {.name = "plan", .settings = settings};
}

Outcome PlanWorkspace::outcome() const {
  return {.headline = view_ ? widgets::shown(view_->summary.headline()) : QString(),
          .whatWasChecked = tr("A plan is a what-if, and checks nothing."),
          .device = view_ ? device_ : QString()};
}

void PlanWorkspace::perform(widgets::Move move) {
  if (view_) {
    page_->perform(move);
  }
}

void PlanWorkspace::goTo(const std::string& place) {
  if (!view_) {
    return;
  }
  const plan::Strategy strategy = plan::chosenStrategy(document_.userSettings());
  const int64_t bins = view_->summary.of(strategy).bins;
  const int64_t bin = parseInteger(trimmed(place)).value_or(-1);
  if (bin < 0 || bin >= bins) {
    fail("There is no row \"{}\". {} has the rows 0 to {}.", place, nameOf(strategy), bins - 1);
  }
  page_->bins().select({{strategy, bin}});
}

void PlanWorkspace::writeTensors(const std::string& path) {
  submitExport(document_, jobs_, path,
               [view = view_, strategy = plan::chosenStrategy(document_.userSettings()),
                path](const Context& context) {
                 const plan::Planner planner(context, view->lengths.values, view->summary.rules);
                 formats::writeTensors(
                     context, planner.pack(strategy, plan::Planner::Detail::Sequences).tensors(),
                     path);
               });
}

void PlanWorkspace::showEvent(QShowEvent* /*event*/) {
  if (stale_) {
    replan();
  }
}

void PlanWorkspace::replan() {
  const bool hasLengths = document_.input().dataset ? document_.datasetLengths().has_value()
                                                    : document_.batch() != nullptr;
  stale_ = !isVisible() || !hasLengths;
  if (stale_) {
    jobs_.drop(planJob);
    showPlan(nullptr, document_.input().dataset && !hasLengths
                          ? tr("The plan follows once the dataset has been read.")
                          : tr("Planning…"));
    return;
  }
  jobs_.submit(
      planJob,
      [dump = document_.dump(), batch = document_.batch(), ofDataset = document_.datasetLengths(),
       settings = document_.userSettings()](const Context& context) {
        if (ofDataset) {
          const std::string origin = ofDataset->split.empty()
                                         ? "the dataset's samples"
                                         : "the samples of " + ofDataset->split;
          return std::make_shared<const plan::PlanView>(
              planForView(context, plan::Lengths{origin, ofDataset->values}, settings));
        }
        return aboutFile(dump->source, [&] {
          return std::make_shared<const plan::PlanView>(
              planForView(context, lengthsToPlan(context, *dump, *batch), batch->settings));
        });
      },
      [this](std::shared_ptr<const plan::PlanView> view) {
        device_ = deviceAndTime(jobs_);
        showPlan(std::move(view));
      },
      [this](const QString& message) {
        showPlan(nullptr, message.contains("--map")
                              ? tr("This dump has no lengths and no input_ids.\n\nIf they go by "
                                   "another name, choose them under Roles.")
                              : message);
      });
}

void PlanWorkspace::showPlan(std::shared_ptr<const plan::PlanView> view, const QString& reason) {
  view_ = std::move(view);
  page_->setPlan(view_);
  placeholder_->setText(reason);
  pages_->setCurrentWidget(view_ ? static_cast<QWidget*>(page_) : placeholder_);
  Q_EMIT outcomeChanged();
}

}  // namespace batchscope::gui
