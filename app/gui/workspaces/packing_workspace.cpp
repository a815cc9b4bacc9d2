#include "app/gui/workspaces/packing_workspace.h"

#include <QVBoxLayout>
#include <fmt/format.h>

#include "app/gui/workspaces/picture_jobs.h"
#include "engine/core/error.h"
#include "engine/core/names.h"
#include "engine/core/text.h"
#include "engine/formats/write_tensors.h"
#include "engine/intake/roles.h"
#include "engine/packing/declarations.h"
#include "engine/packing/dumped_view.h"
#include "engine/packing/packed_view.h"
#include "engine/packing/packing.h"
#include "widgets/chat/tokenizer_offer.h"
#include "widgets/common/layouts.h"
#include "widgets/common/plain_text.h"
#include "widgets/packing/assumptions_bar.h"
#include "widgets/packing/lower_views.h"
#include "widgets/packing/packing_details.h"
#include "widgets/packing/packing_page.h"

namespace batchscope::gui {
namespace {

using packing::BatchView;
using widgets::shown;

constexpr const char* packJob = "pack";
constexpr const char* searchJob = "search";
constexpr const char* cacheJob = "cache";

/// Returns the slots that a text such as "1200", or "1200:1300" as in Python, names. Separators may
/// be typed as the window shows them.
IndexRange slotsNamed(std::string place, int64_t slotCount) {
  std::erase_if(place, [](char letter) { return letter == ',' || letter == ' ' || letter == '_'; });
  const size_t colon = place.find(':');
  const std::optional<int64_t> first = parseInteger(place.substr(0, colon));
  if (first && *first >= 0 && *first < slotCount) {
    const std::optional<int64_t> end =
        colon == std::string::npos ? *first + 1 : parseInteger(place.substr(colon + 1));
    if (end && *end > *first && *end <= slotCount) {
      return {*first, *end};
    }
  }
  fail("There is no slot \"{}\". Give one from 0 to {}, or a range such as 0:{}.", place,
       slotCount - 1, slotCount);
}

Vocabulary packingVocabulary() {
  using enum widgets::Move;
  return {.element = Workspace::tr("Token"),
          .segment = Workspace::tr("Sequence"),
          .placePrompt = Workspace::tr("A slot, or a range such as 100:200"),
          .lacks = {ToggleCamera, FirstDifference, WorstDifference},
          .mouse = {{Workspace::tr("Click"), Workspace::tr("Select a token")},
                    {Workspace::tr("Drag"), Workspace::tr("Select a range")},
                    {Workspace::tr("Double click"), Workspace::tr("Select a sequence")},
                    {Workspace::tr("Shift+drag"), Workspace::tr("Pan")},
                    {Workspace::tr("Wheel"), Workspace::tr("Pan, or scroll the rows")},
                    {Workspace::tr("Ctrl+wheel"), Workspace::tr("Zoom about the pointer")}}};
}

}  // namespace

PackingWorkspace::PackingWorkspace(Document& document, JobRunner& jobs,
                                   widgets::SelectionModel& selection, QWidget* parent)
    : Workspace("packing", tr("Packing"), packingVocabulary(), parent),
      document_(document),
      jobs_(jobs),
      state_(new widgets::PackingState(selection, this)),
      page_(new widgets::PackingPage(*state_)) {
  widgets::tightColumn(this)->addWidget(page_);
  setFocusProxy(page_);
  servePictures(state_->pictures(), jobs, "pictures of packing");

  connect(&document, &Document::dumpChanged, this, [this](bool reloaded) {
    jobs_.drop(packJob);
    if (!reloaded) {
      packSwitch_.reset();
      showNothing(tr("Reading the batch…"));
    }
  });
  connect(&document, &Document::settingsChanged, this, [this] { jobs_.drop(packJob); });
  connect(&document, &Document::batchChanged, this, &PackingWorkspace::recompute);
  connect(&document, &Document::intakeFailed, this, [this](const QString& message) {
    showNothing(tr("There is no batch to show."), message);
  });
  connect(&selection, &widgets::SelectionModel::changed, this, &Workspace::detailsChanged);
  connect(page_, &widgets::PackingPage::searchRequested, this, &PackingWorkspace::search);
  connect(page_, &widgets::PackingPage::packSwitched, this, [this](bool packs) {
    packSwitch_ = packs;
    recompute();
  });
  connect(page_, &widgets::PackingPage::wholeSwitched, this,
          [this](bool showsWhole) { document_.setShowsShard(!showsWhole); });
  connect(&page_->assumptions(), &widgets::AssumptionsBar::edited, &document,
          &Document::editSetting);
  connect(&page_->tokenizerOffer(), &widgets::TokenizerOffer::chosen, &document,
          &Document::useTokenizer);
}

bool PackingWorkspace::showView(std::string_view name) {
  return page_->lowerViews().choose(name);
}

bool PackingWorkspace::fits() const {
  const auto namesIds = [](const intake::Field& field) {
    const auto endsIn = [&field](std::string_view name) { return names::endsIn(field.name, name); };
    return std::ranges::any_of(intake::roles::ids.names, endsIn) ||
           (field.tensor() != nullptr && isInteger(field.tensor()->dtype()) &&
            std::ranges::any_of(intake::roles::labels.names, endsIn));
  };
  return document_.batch() && std::ranges::any_of(document_.batch()->fields, namesIds);
}

const Rule* PackingWorkspace::selectedRule() const {
  const IndexRange tokens = state_->tokensOf(state_->selection().current());
  if (tokens.size() == 1) {
    for (const Finding& finding : state_->view()->findings) {
      if (widgets::anyWithin(finding.offenders, tokens)) {
        return finding.rule;
      }
    }
  }
  return nullptr;
}

Fit PackingWorkspace::fit() const {
  if (!document_.dump()) {
    return Fit::NoTab;
  }
  return fits() ? Fit::Fits : Fit::Offered;
}

Controls PackingWorkspace::controls() const {
  if (packs_) {
    return {packing::packOptions(), packing::inapplicableOptions(document_.effectiveSettings()),
            packing::packRoles()};
  }
  OptionList offered = packing::checkOptions();
  for (const Option* option : widgets::AssumptionsBar::options()) {
    std::erase(offered, option);
  }
  // --pp matters only among the ranks of a run.
  std::erase(offered, &options::pp);
  return {.options = offered, .roles = packing::checkRoles()};
}

Selected PackingWorkspace::selected() const {
  if (!hasResult()) {
    return {};
  }
  return {widgets::detailsOf(*state_->view(), state_->tokenizer(),
                             state_->ownPartOf(state_->selection().current())),
          selectedRule()};
}

Exports PackingWorkspace::exports() {
  return {.tensors = writerIf(hasResult(), &PackingWorkspace::writeTensors)};
}

CliCommand PackingWorkspace::command() const {
  return {.name = packs_ ? "pack" : "check", .without = controls().inapplicable};
}

Outcome PackingWorkspace::outcome() const {
  if (!result_ && !packs_) {
    Outcome outcome = outcomeWithoutView(document_);
    outcome.problem = problem_.isEmpty() ? outcome.problem : problem_;
    return outcome;
  }
  if (!result_ || (result_->packed && !result_->packed->refusal.empty())) {
    return {.headline = problem_.isEmpty() || !packs_ ? QString() : tr("Not packed"),
            .whatWasChecked = tr("Nothing has been checked."),
            .problem = problem_};
  }
  if (result_->packed) {
    return packedOutcome();
  }
  return outcomeOfCheck(document_, result_->dumped->summary.headline(), result_->findings,
                        result_->unchecked, device_);
}

Outcome PackingWorkspace::packedOutcome() const {
  const packing::PackSummary& summary = result_->packed->summary;
  std::string headline = summary.headline();
  if (const int64_t broken = state_->view()->marks.overAll().of(packing::SlotMark::NonFinite)) {
    headline += " · NaN or Inf in " + counted(broken, "vector");
  }
  QString checked = tr("Packing raised no warning.");
  if (!summary.notes.empty()) {
    checked += shown(fmt::format(" Note: {}.", fmt::join(summary.notes, "; ")));
  }
  return {.headline = shown(headline),
          .wasChecked = problem_.isEmpty() || !summary.findings.empty(),
          .coverage = {{"packing"}},
          .findings = summary.findings,
          .whatWasChecked = checked,
          .problem = problem_,
          .device = device_};
}

bool PackingWorkspace::isMoving() const {
  return state_->slotAxis().isGliding() || state_->columnAxis().isGliding();
}

void PackingWorkspace::perform(widgets::Move move) {
  page_->perform(move);
}

void PackingWorkspace::showFinding(const Finding& finding) {
  if (hasResult() && !finding.offenders.empty()) {
    page_->navigator().goToToken(finding.offenders[0]);
  }
}

void PackingWorkspace::goTo(const std::string& place) {
  if (hasResult()) {
    page_->navigator().goToSlots(slotsNamed(place, state_->view()->slotCount()));
    page_->setFocus();
  }
}

void PackingWorkspace::writeTensors(const std::string& path) {
  if (!document_.batch() || !packs_) {
    Q_EMIT exportFailed(tr("Nothing was exported, since nothing is packed. Turn Pack on first."));
    return;
  }
  submitExport(document_, jobs_, path, [batch = batchToPack(), path](const Context& context) {
    formats::writeTensors(
        context,
        aboutFile(batch.origin.file, [&] { return packing::pack(context, batch); }).tensors, path);
  });
}

intake::Batch PackingWorkspace::batchToPack() const {
  intake::Batch batch = *document_.batch();
  for (const Option* option : packing::inapplicableOptions(batch.settings)) {
    batch.settings.unset(*option);
  }
  return batch;
}

bool PackingWorkspace::wantsPacking() const {
  if (packSwitch_ || !document_.batch()) {
    return packSwitch_.value_or(false);
  }
  const Settings& settings = document_.userSettings();
  try {
    return settings.has(packing::layoutOption) || settings.has(packing::unpadOption) ||
           settings.has(packing::cpRankOption) || packing::hasReplacements(*document_.batch());
  } catch (const Error&) {
    // Two tensors could be the replacements. Packing then reports that.
    return true;
  }
}

/// Drops the result and says why, so that an old result never passes for the present one.
void PackingWorkspace::showNothing(const QString& reason, const QString& problem) {
  placeholder_ = reason;
  problem_ = problem;
  showResult(nullptr);
}

void PackingWorkspace::recompute() {
  if (const bool packs = wantsPacking(); packs != std::exchange(packs_, packs)) {
    Q_EMIT controlsChanged();
  }
  if (!fits()) {
    showNothing(
        tr("This dump has no input_ids.\n\nIf its token ids go by another name, choose them under "
           "Roles."));
    return;
  }
  jobs_.submit(
      packJob,
      [batch = packs_ ? batchToPack() : *document_.batch(), report = document_.report(),
       packs = packs_, previous = result_](const Context& context) {
        return aboutFile(batch.origin.file, [&] {
          const auto view = std::make_shared<const BatchView>(
              packs ? packForView(context, batch, previous.get())
                    : packing::viewAsDumped(context, batch, *report));
          return std::pair(view, packs ? packing::caveatOfPacking(batch, *report) : std::string());
        });
      },
      [this](const auto& result) {
        const auto& [view, caveat] = result;
        const std::shared_ptr<const packing::AsPacked>& packed = view->packed;
        device_ = deviceAndTime(jobs_, packed ? 0 : document_.checkMilliseconds());
        problem_ = packed && !packed->refusal.empty()
                       ? tr("%1: %2 The views show the rows without splicing.")
                             .arg(shown(document_.dump()->source), shown(packed->refusal))
                       : shown(caveat);
        placeholder_ = tr("This batch is empty.");
        showResult(view);
      },
      [this](const QString& message) {
        showNothing(
            tr("This batch cannot be shown.\n\nCheck the Roles and the Settings, or reload."),
            message);
      });
}

void PackingWorkspace::search(const widgets::SearchQuery& query) {
  if (query.empty() || !hasResult()) {
    jobs_.drop(searchJob);
    return;
  }
  jobs_.submit(
      searchJob,
      [view = state_->view(), loaded = document_.tokenizer(), query](const Context& context) {
        return query.ids.empty() && loaded
                   ? searchText(context, *view, loaded->tokenizer.texts(), query.text)
                   : searchIds(context, *view, query.ids);
      },
      [this](HostArray<int64_t> hits) { page_->showHits(std::move(hits)); },
      [this](const QString& message) { Q_EMIT failed(message); });
}

/// The cache may lie on a network disk, so it is listed in the background.
void PackingWorkspace::offerTokenizers() {
  jobs_.submit(
      cacheJob, [](const Context& /*context*/) { return tokenizer::cachedModels(); },
      [this](const std::vector<std::string>& models) { page_->tokenizerOffer().setModels(models); },
      [this](const QString& message) { Q_EMIT failed(message); });
}

void PackingWorkspace::showResult(std::shared_ptr<const BatchView> view) {
  jobs_.drop(searchJob);
  const bool isFirst = view && !hasResult();
  const std::string batchName = document_.batch() ? document_.batch()->name : std::string();
  if (batchName != std::exchange(shownBatch_, batchName)) {
    // The zoom and the selection mean nothing in another batch.
    state_->setView(nullptr);
  }
  result_ = std::move(view);
  state_->pictures().setSummary(result_ && result_->dumped && document_.report()
                                    ? document_.report()->summary<pixels::PixelsSummary>()
                                    : nullptr);
  state_->setView(result_ && result_->slotCount() > 0 ? result_ : nullptr, document_.tokenizer());
  if (result_ && result_->dumped) {
    page_->assumptions().showAssumptions(result_->dumped->summary, document_.effectiveSettings());
    if (result_->dumped->summary.lacksTokenizer) {
      offerTokenizers();
    }
  }
  page_->showMode(packs_, placeholder_);
  page_->showShardSwitch(document_.hasOpenedShard(), document_.dump() && document_.dump()->joining);
  if (isFirst && isVisible()) {
    page_->setFocus();
  }
  Q_EMIT outcomeChanged();
  Q_EMIT detailsChanged();
}

}  // namespace batchscope::gui
