#include "app/gui/workspaces/run_workspace.h"

#include <ranges>

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QTableView>

#include "engine/core/error.h"
#include "engine/core/names.h"
#include "engine/core/text.h"
#include "engine/formats/output_file.h"
#include "engine/packing/declarations.h"
#include "engine/page/page.h"
#include "engine/run/run.h"
#include "widgets/common/layouts.h"
#include "widgets/common/plain_text.h"
#include "widgets/run/run_details.h"

namespace batchscope::gui {
namespace {

/// An unreadable dump breaks no rule of `check`, but it belongs in the same list as those that do.
constexpr Rule unreadableDump{
    .id = "unreadable",
    .severity = Severity::Error,
    .why = "No rule has run on such a file.",
    .advice = "If the run is still writing it, turn Follow on",
};

Finding findingOfTally(const audit::Run& run, const Rule& rule, const FileCount& tally) {
  Finding finding(rule);
  finding.count = tally.files;
  finding.message = fmt::format(
      "{}{}: {}",
      tally.files > 1 ? fmt::format("In {}, such as ", counted(tally.files, "file")) : "",
      tally.firstFile.substr(run.folderLength), tally.firstMessage);
  return finding;
}

std::string headlineOfRun(const audit::Run& run) {
  std::string text = run.summary.headline();
  if (const std::string figures = run.summary.totals().headline(); !figures.empty()) {
    text += " · " + figures;
  }
  return text;
}

Vocabulary runVocabulary() {
  using enum widgets::Move;
  return {.element = Workspace::tr("File"),
          .segment = Workspace::tr("Step"),
          .placePrompt = Workspace::tr("A step, STEP:RANK, or a part of a file's name"),
          .lacks = {NextHit, PreviousHit, NextView, TogglePack, ToggleCamera, FirstDifference,
                    WorstDifference, NextPeak, PreviousPeak, NextTurn, PreviousTurn},
          .mouse = {{Workspace::tr("Click"), Workspace::tr("Open a dump")},
                    {Workspace::tr("Drag"), Workspace::tr("Zoom to some steps")},
                    {Workspace::tr("Ctrl+wheel"), Workspace::tr("Zoom about the pointer")}}};
}

}  // namespace

RunWorkspace::RunWorkspace(Document& document, JobRunner& jobs, QWidget* parent)
    : Workspace("run", tr("Run"), runVocabulary(), parent),
      document_(document),
      jobs_(jobs),
      state_(new widgets::RunState(this)),
      page_(new widgets::RunPage(*state_)),
      filters_(new widgets::FilterList(*state_, this)),
      stepper_(new widgets::RunStepper(this)) {
  widgets::tightColumn(this)->addWidget(page_);
  filters_->hide();
  setFocusProxy(page_);

  connect(&document, &Document::inputChanged, this, &RunWorkspace::takeOrigin);
  // The check needs the tokenizer's settings, which are loaded by the time that either signal
  // comes.
  connect(&document, &Document::batchChanged, this, &RunWorkspace::look);
  connect(&document, &Document::intakeFailed, this, &RunWorkspace::look);
  connect(&document, &Document::dumpChanged, this, &RunWorkspace::showStatus);
  connect(&jobs, &JobRunner::cancelled, this, [this] {
    follow().setChecked(false);
    watcher_.cancel();
  });

  connect(&watcher_, &RunWatcher::advanced, this, &RunWorkspace::showNews);
  connect(&watcher_, &RunWatcher::progressed, this, [this](const QString& stage, double share) {
    page_->plot().setPlaceholder(share > 0 ? tr("%1: %2%").arg(stage).arg(qRound(100 * share))
                                           : stage + "…");
  });
  connect(&watcher_, &RunWatcher::failed, this, [this](const QString& message) {
    problem_ = message;
    showStatus();
    Q_EMIT outcomeChanged();
  });

  connect(&follow(), &QCheckBox::toggled, &watcher_, &RunWatcher::setFollowing);
  connect(page_, &widgets::RunPage::openRequested, this,
          [this](int64_t file) { open(file, false); });
  connect(stepper_, &widgets::RunStepper::stepped, this,
          [this](int direction) { step(direction, false); });
  connect(&state_->selection(), &widgets::SelectionModel::changed, this,
          &Workspace::detailsChanged);
  connect(state_, &widgets::RunState::changed, this, &Workspace::detailsChanged);
}

const Rule* RunWorkspace::selectedRule() const {
  const audit::RunFilter filter = state_->filter();
  return filter.kind == audit::RunFilter::Kind::Unreadable ? &unreadableDump : filter.rule;
}

Fit RunWorkspace::fit() const {
  if (!document_.run()) {
    return Fit::NoTab;
  }
  return document_.showsInner() ? Fit::Useful : Fit::Leads;
}

Controls RunWorkspace::controls() const {
  const bool checks = document_.run() && !document_.run()->isReport;
  return {.options = checks ? packing::checkOptions() : OptionList(), .browser = filters_};
}

Selected RunWorkspace::selected() const {
  return {details(), selectedRule()};
}

Exports RunWorkspace::exports() {
  return {.table = writerIf(hasResult(), &RunWorkspace::writeTable),
          .page = writerIf(hasResult(), &RunWorkspace::writePage)};
}

void RunWorkspace::writePage(const std::string& path) {
  submitPage(
      document_, jobs_, path,
      [run = state_->run(), origin = document_.run(), name = document_.input().name,
       session = document_.session().withTokenizer(document_.tokenizer())](const Context& context) {
        return page::pageOfRun(context, session, name, *run, [&origin](const std::string& file) {
          return origin->placeOf(file);
        });
      });
}

CliCommand RunWorkspace::command() const {
  // The report goes to a temporary file, since a fixed name might overwrite one that the user wants
  // to keep.
  return {.name = "audit",
          .without = {&options::batch},
          .words = R"sh(-o "$(mktemp --suffix=.jsonl)")sh"};
}

Outcome RunWorkspace::outcome() const {
  Outcome outcome{.whatWasChecked = tr("Nothing has been checked yet."),
                  .problem = problem_,
                  .device = widgets::shown(news_.device)};
  if (!hasResult()) {
    return outcome;
  }
  const audit::Run& run = *state_->run();
  const Tally& summary = run.summary;
  outcome.headline = widgets::shown(headlineOfRun(run));
  outcome.wasChecked = run.dumpCount() > 0;
  outcome.coverage = {.judged = {counted(summary.checked(), "dump")},
                      .missed = summary.unjudged().files > 0 ? "labels" : "",
                      .missedIn = summary.unjudged().files,
                      .batches = summary.checked()};
  outcome.isVouchedFor = outcome.coverage.isWhole() && news_.pending == 0;
  if (outcome.wasChecked) {
    outcome.whatWasChecked = news_.pending > 0 ? tr("No rule has found anything wrong so far.")
                                               : sentenceOnJudged(outcome.coverage);
  }
  for (const RuleTally& tally : summary.rules()) {
    outcome.findings.push_back(findingOfTally(run, *tally.rule, tally));
    outcome.findings.back().severity = tally.worst;
  }
  if (summary.unreadable().files > 0) {
    outcome.findings.push_back(findingOfTally(run, unreadableDump, summary.unreadable()));
  }
  std::ranges::copy(run.findingsOnSteps, std::back_inserter(outcome.findings));
  sortWorstFirst(outcome.findings);
  for (const auto& [id, files] : summary.unchecked()) {
    outcome.unchecked.push_back(
        {&audit::ruleInReport(id),
         fmt::format("something in {}; open one to see what", counted(files, "file"))});
  }
  return outcome;
}

widgets::Details RunWorkspace::details() const {
  return hasResult() ? widgets::detailsOfFiles(*state_->run(), state_->selection().current().range)
                     : widgets::Details();
}

void RunWorkspace::perform(widgets::Move move) {
  if (move == widgets::Move::Copy) {
    QApplication::clipboard()->setText(details().text());
  } else if (move == widgets::Move::Find) {
    filters_->view().setFocus();
  } else if (hasResult()) {
    state_->perform(move);
  }
}

void RunWorkspace::showFinding(const Finding& finding) {
  using Kind = audit::RunFilter::Kind;
  state_->setFilter(finding.rule == &unreadableDump ? audit::RunFilter{Kind::Unreadable}
                                                    : audit::RunFilter{Kind::OfRule, finding.rule});
  if (!state_->listed().empty()) {
    state_->selectFile(state_->listed().front());
  }
}

void RunWorkspace::writeTable(const std::string& path) {
  submitFile(document_, jobs_, path,
             [run = state_->run(), files = state_->listed(), origin = document_.run(), path](
                 const Context& /*context*/, formats::OutputFile& file) {
               formats::requireOtherFile(path, origin->path);
               file.write(run->csvOf(files));
             });
}

void RunWorkspace::goTo(const std::string& place) {
  if (!hasResult() || news_.pending > 0) {
    placeToGo_ = place;
    return;
  }
  const int64_t file = state_->run()->find(place);
  state_->selectFile(file);
  // The view shows a few steps to either side, however many ranks each has.
  constexpr double stepsInSight = 30;
  state_->axis().frame(IndexRange::one(file),
                       stepsInSight * static_cast<double>(state_->run()->stepAround(file).size()));
  page_->setFocus();
}

void RunWorkspace::step(int direction, bool ofSameRank) {
  if (const std::optional<int64_t> next =
          hasResult() ? state_->nextBatch(direction, ofSameRank) : std::nullopt) {
    state_->selectFile(*next);
    open(*next, document_.showsInner());
  }
}

void RunWorkspace::takeOrigin(bool reloaded) {
  const std::shared_ptr<const RunOrigin>& origin = document_.run();
  watcher_.setSource(nullptr);
  if (origin) {
    watcher_.setSource(origin->isReport ? audit::watchReport(origin->path)
                                        : audit::watchFolder(origin->path));
  }
  problem_.clear();
  placeToGo_.reset();
  if (!reloaded) {
    news_ = {};
    state_->setRun(nullptr);
  }
  Q_EMIT controlsChanged();
}

void RunWorkspace::look() {
  if (!document_.run()) {
    return;
  }
  OptionList used = audit::dumpCheckOptions();
  used.push_back(&options::device);
  // Here --batch says which batch of a file is on screen, and not which to check.
  std::erase(used, &options::batch);
  watcher_.look(document_.userSettings().only(used), document_.tokenizer());
}

void RunWorkspace::showNews(const audit::RunNews& news) {
  const audit::RunNews earlier = std::exchange(news_, news);
  const bool hadProblem = !std::exchange(problem_, {}).isEmpty();
  if (news.run != earlier.run) {
    state_->setRun(news.run);
  }
  showStatus();
  if (news.run != earlier.run || hadProblem) {
    Q_EMIT outcomeChanged();
  }

  const std::string& shownFile = document_.innerName();
  if (follow().isChecked() && earlier.run && news.run != earlier.run &&
      !document_.run()->isReport && !shownFile.empty()) {
    const std::optional<int64_t> was = earlier.run->indexOf(shownFile);
    const std::optional<int64_t> now = news.run->indexOf(shownFile);
    if (now && (!was || earlier.run->files[*was].record != news.run->files[*now].record)) {
      document_.reloadInner();
    }
  }
  if (const auto place =
          news.pending == 0 ? std::exchange(placeToGo_, std::nullopt) : std::nullopt) {
    try {
      goTo(*place);
    } catch (const Error& error) {
      Q_EMIT failed(widgets::shown(error.what()));
    }
  }
}

void RunWorkspace::showStatus() {
  QStringList parts{widgets::shown(news_.remark)};
  if (!problem_.isEmpty() && news_.pending > 0) {
    parts = {tr("stopped with %1 to go").arg(widgets::shown(counted(news_.pending, "file")))};
  }
  if (news_.waiting > 0) {
    parts << tr("waiting for %1")
                 .arg(widgets::shown(countedWith(news_.waiting, "file", "that is being written",
                                                 "that are being written")));
  }
  parts.removeAll(QString());
  page_->showStatus(parts.join(" · "));
  stepper_->showFile(state_->run().get(), document_.innerName());

  QString placeholder =
      hasResult() ? tr("There are no dumps here yet.\n\nTurn Follow on to see them as they come.")
                  : tr("Reading the run…");
  if (!problem_.isEmpty()) {
    placeholder = tr("The run was not read. Reload to try again.");
  } else if (hasResult() && state_->run()->summary.skipped().files > 0) {
    placeholder =
        tr("No file here holds a batch; Skipped files says why.\n\nIf the ids go by another name, "
           "start with --map input_ids=NAME.");
  }
  page_->plot().setPlaceholder(placeholder);
}

void RunWorkspace::open(int64_t index, bool keepsView) {
  const audit::Record& record = *state_->run()->files[index].record;
  if (record.status == audit::Status::Skipped) {
    return;
  }
  InnerDump inner{.make = readerOfRunFile(document_.run(), *state_->run(), index),
                  .name = record.file,
                  .keepsView = keepsView};
  // Findings across files are left out, since they point at no token.
  auto ofBatch = record.findings | std::views::filter([](const Finding& each) {
                   return std::ranges::count(run::area().rules, each.rule) == 0;
                 });
  auto found = std::ranges::find(ofBatch, state_->filter().rule, &Finding::rule);
  found = found != ofBatch.end() ? found : ofBatch.begin();
  const Finding* finding = found != ofBatch.end() ? &*found : nullptr;
  if (finding != nullptr && !keepsView) {
    // An area may own rules of several prefixes, as packing owns those that start with "rl".
    const auto& areas = allAreas();
    const auto owner = std::ranges::find_if(areas, [finding](const Area& each) {
      return std::ranges::count(each.rules, finding->rule) > 0;
    });
    inner.area = owner != areas.end() ? owner->name : names::parentOf(finding->rule->id);
    inner.batch = finding->batch;
    inner.rule = finding->rule;
  }
  document_.openInner(inner);
}

}  // namespace batchscope::gui
