#include "app/gui/workspaces/dataset_workspace.h"

#include <QApplication>
#include <QClipboard>
#include <fmt/format.h>

#include "engine/audit/report_lines.h"
#include "engine/core/text.h"
#include "engine/dataset/dataset.h"
#include "engine/formats/output_file.h"
#include "engine/packing/declarations.h"
#include "engine/scan/row_queries.h"
#include "widgets/common/layouts.h"
#include "widgets/common/plain_text.h"

namespace batchscope::gui {
namespace {

constexpr const char* rowSearchJob = "search";
constexpr const char* listJob = "list";

Vocabulary datasetVocabulary() {
  using enum widgets::Move;
  return {
      .element = Workspace::tr("Row"),
      .placePrompt = Workspace::tr("The number of a row, from 0"),
      .lacks = {ZoomToTokens, PreviousSegment, NextSegment, NextView, TogglePack, ToggleCamera,
                FirstDifference, WorstDifference, NextPeak, PreviousPeak, NextTurn, PreviousTurn},
      .mouse = {{Workspace::tr("Click"), Workspace::tr("Open a row, or list the rows of a bar")},
                {Workspace::tr("Drag"), Workspace::tr("Zoom to some rows")},
                {Workspace::tr("Ctrl+wheel"), Workspace::tr("Zoom about the pointer")}}};
}

InnerDump innerRowOf(const scan::SplitScan& scanned, int64_t row) {
  return {
      .make = [split = scanned.split, settled = scanned.settled, row](
                  const Context& /*context*/,
                  const session::Session& /*session*/) { return dumpOfRow(*split, row, settled); },
      .name = fmt::format("row {}", row),
      .area = "packing"};
}

std::string csvLineOf(const widgets::SplitPicture& picture, int64_t row) {
  const scan::RowProfile& profile = picture.profile();
  std::vector<std::string_view> rules;
  for (const Finding* finding : picture.findingsWith(profile.marks[row])) {
    rules.push_back(finding->rule->id);
  }
  return fmt::format("{},{},{},{}\n", profile.firstRow + row, profile.lengths[row],
                     picture.summary->trained ? std::to_string(profile.trained[row]) : "",
                     fmt::join(rules, " "));
}

}  // namespace

DatasetWorkspace::DatasetWorkspace(Document& document, JobRunner& jobs, QWidget* parent)
    : Workspace("dataset", tr("Dataset"), datasetVocabulary(), parent),
      document_(document),
      jobs_(jobs),
      state_(new widgets::DatasetState(this)),
      page_(new widgets::DatasetPage(*state_)),
      filters_(new widgets::RuleFilterList(*state_, this)) {
  widgets::tightColumn(this)->addWidget(page_);
  filters_->hide();
  setFocusProxy(page_);
  for (JobRunner* own : {&sideJobs_, &listJobs_}) {
    own->setSession(sessionOnCpu());
  }

  connect(&document, &Document::inputChanged, this, &DatasetWorkspace::takeInput);
  // The scan needs the tokenizer, which is loaded by the time that either signal comes.
  connect(&document, &Document::batchChanged, this, &DatasetWorkspace::look);
  connect(&document, &Document::intakeFailed, this, &DatasetWorkspace::look);
  connect(&jobs, &JobRunner::cancelled, this, &DatasetWorkspace::stopWork);
  connect(&watcher_, &DatasetWatcher::advanced, this, &DatasetWorkspace::showNews);
  connect(&watcher_, &DatasetWatcher::progressed, this, [this](const QString& stage, double share) {
    showStatus(tr("%1 %2%").arg(stage).arg(qRound(100 * share)));
  });
  connect(&watcher_, &DatasetWatcher::failed, this, [this](const QString& message) {
    problem_ = message;
    showStatus();
    Q_EMIT outcomeChanged();
  });
  connectViews();
}

void DatasetWorkspace::connectViews() {
  connect(page_, &widgets::DatasetPage::stopRequested, &watcher_, &DatasetWatcher::cancel);
  connect(page_, &widgets::DatasetPage::splitChosen, this, [this](int index) {
    chosenSplit_ = news_.splits.at(index)->scan.report.name;
    showSplit(index);
  });
  connect(&page_->plot(), &widgets::RowsPlot::openRequested, this, &DatasetWorkspace::open);
  connect(&page_->table(), &widgets::RowsTable::openRequested, this,
          [this](int64_t row) { open(row, nullptr); });
  connect(state_, &widgets::DatasetState::queryChanged, this, [this] { list(false); });
  connect(&state_->selection(), &widgets::SelectionModel::changed, this,
          &Workspace::detailsChanged);

  constexpr std::chrono::milliseconds pauseInTyping(300);
  const widgets::SearchBar& bar = page_->search();
  searchDelay_.setSingleShot(true);
  searchDelay_.setInterval(pauseInTyping);
  connect(&bar, &widgets::SearchBar::queryChanged, &searchDelay_, qOverload<>(&QTimer::start));
  connect(&searchDelay_, &QTimer::timeout, this, &DatasetWorkspace::search);
  connect(&bar, &widgets::SearchBar::stepRequested, &page_->table(), &widgets::RowsTable::step);
  connect(&bar, &widgets::SearchBar::left, this, [this] {
    page_->search().clear();
    page_->setFocus();
  });
  connect(&sideJobs_, &JobRunner::progressed, this, [this](const QString& /*stage*/, double share) {
    if (sideJobs_.isBusy()) {
      page_->search().setStatus(tr("searching, %1%").arg(qRound(100 * share)));
    }
  });
}

Fit DatasetWorkspace::fit() const {
  if (!document_.input().dataset) {
    return Fit::NoTab;
  }
  return document_.showsInner() ? Fit::Useful : Fit::Leads;
}

Controls DatasetWorkspace::controls() const {
  OptionList offered =
      unionOf({&dataset::rowsOption, &options::maxLength}, packing::checkOptions());
  // These options describe collated batches, and the rows of a dataset are not collated yet.
  for (const Option* ofBatches : {&options::cp, &options::cut, &options::tp, &options::pp,
                                  &options::tokenAlignment, &options::decoderStartId}) {
    std::erase(offered, ofBatches);
  }
  offered.push_back(&options::tokenDtype);
  return {.options = offered, .browser = filters_};
}

Outcome DatasetWorkspace::outcome() const {
  Outcome outcome{.whatWasChecked = tr("Nothing has been checked yet."), .problem = problem_};
  if (!hasResult()) {
    return outcome;
  }
  const BatchReport& report = state_->picture()->scan.report;
  const bool isDone = news_.isFinal && !watcher_.isBusy() && problem_.isEmpty();
  outcome.headline = widgets::shown(report.headline());
  outcome.wasChecked = true;
  outcome.coverage = {.batches = 0};
  // The verdict is on the whole dataset, so it has the findings of all splits, this one's first.
  outcome.findings = report.findings;
  for (const widgets::SharedPicture& other : news_.splits) {
    outcome.coverage.addBatch(other->scan.report.coverage());
    if (other != state_->picture()) {
      for (Finding finding : other->scan.report.findings) {
        finding.message = fmt::format("In {}: {}", finding.batch, finding.message);
        outcome.findings.push_back(std::move(finding));
      }
    }
  }
  sortWorstFirst(outcome.findings);
  outcome.unchecked = report.unchecked;
  outcome.isVouchedFor = isDone && outcome.coverage.isWhole();
  outcome.whatWasChecked =
      isDone ? sentenceOnJudged(outcome.coverage) : tr("No rule has found anything wrong so far.");
  if (isDone) {
    outcome.device = tr("%1 s").arg(watcher_.milliseconds() / 1000, 0, 'f', 1);
  } else if (outcome.coverage.missed.empty()) {
    outcome.coverage.missed = "later rows";
    outcome.coverage.missedIn = outcome.coverage.batches;
  }
  return outcome;
}

Selected DatasetWorkspace::selected() const {
  Selected selected{state_->selectedDetails()};
  if (const std::optional<int64_t> row = hasResult() ? state_->selectedRow() : std::nullopt) {
    const uint64_t marks = state_->picture()->overview.sumsOf(IndexRange::one(*row)).marks;
    const uint64_t asked = marks & state_->query().marks;
    if (const std::vector<const Finding*> findings =
            state_->picture()->findingsWith(asked != 0 ? asked : marks);
        !findings.empty()) {
      selected.rule = findings.front()->rule;
      selected.tensor = findings.front()->tensor;
    }
  }
  return selected;
}

Exports DatasetWorkspace::exports() {
  return {.table = writerIf(hasResult() && news_.isFinal, &DatasetWorkspace::writeTable)};
}

CliCommand DatasetWorkspace::command() const {
  return {.name = "check", .without = {&options::batch}};
}

void DatasetWorkspace::perform(widgets::Move move) {
  using widgets::Move;
  if (move == Move::Copy) {
    QApplication::clipboard()->setText(state_->selectedDetails().text());
  } else if (move == Move::Find) {
    page_->search().takeFocus();
  } else if (move == Move::NextHit || move == Move::PreviousHit) {
    page_->table().step(move == Move::NextHit ? 1 : -1);
  } else if (hasResult()) {
    state_->perform(move);
  }
}

void DatasetWorkspace::showFinding(const Finding& finding) {
  const auto split =
      std::ranges::find(news_.splits, finding.batch,
                        [](const widgets::SharedPicture& each) { return each->scan.report.name; });
  if (split == news_.splits.end()) {
    return;
  }
  // What is needed of the finding is copied, since changing the split replaces the list that it may
  // lie in.
  const FindingKey key = finding.key();
  const std::optional<int64_t> row = finding.row;
  chosenSplit_ = finding.batch;
  if (*split != state_->picture()) {
    showSplit(static_cast<int>(split - news_.splits.begin()));
  }
  const scan::RowProfile& profile = state_->picture()->profile();
  state_->showMarked(profile.bitOf(key));
  if (row) {
    state_->selectRow(*row - profile.firstRow);
  }
}

void DatasetWorkspace::goTo(const std::string& place) {
  if (!hasResult()) {
    return;
  }
  std::string digits(trimmed(place));
  std::erase(digits, ',');
  const int64_t first = state_->picture()->profile().firstRow;
  const IndexRange rows{first, first + state_->axis().length()};
  const int64_t row = parseInteger(digits).value_or(-1);
  if (!rows.contains(row)) {
    fail("There is no row \"{}\". The rows are {} to {}.", place, grouped(rows.begin),
         grouped(rows.end - 1));
  }
  state_->selectRow(row - first);
  page_->setFocus();
}

void DatasetWorkspace::takeInput(bool reloaded) {
  watcher_.forget();
  sideJobs_.drop(rowSearchJob);
  problem_.clear();
  if (!reloaded) {
    listJobs_.drop(listJob);
    news_ = {};
    openRow_.reset();
    const Settings& settings = document_.userSettings();
    chosenSplit_ =
        settings.has(options::batch) ? std::optional(settings.text(options::batch)) : std::nullopt;
    page_->search().clear();
    searchDelay_.stop();
    state_->setPicture(nullptr, false);
    page_->showRows(nullptr, nullptr, false);
    page_->showSplits({}, 0);
  }
  showStatus();
  Q_EMIT controlsChanged();
}

void DatasetWorkspace::look() {
  if (const std::shared_ptr<const session::LargeInput>& input = document_.input().dataset) {
    OptionList used = unionOf(audit::dumpCheckOptions(), {&options::device, &dataset::rowsOption});
    // All splits are checked, and --batch only says which to show first.
    std::erase(used, &options::batch);
    watcher_.look(input, document_.userSettings().only(used), document_.tokenizer());
  }
}

void DatasetWorkspace::stopWork() {
  // The scan is stopped first, since its last news may start a search.
  watcher_.cancel();
  searchDelay_.stop();
  sideJobs_.cancelAll();
}

void DatasetWorkspace::showNews(const DatasetNews& news) {
  news_ = news;
  problem_.clear();
  const auto nameOfSplit = [](const widgets::SharedPicture& each) {
    return each->scan.report.name;
  };
  auto shown = std::ranges::find(news_.splits, chosenSplit_, nameOfSplit);
  if (shown == news_.splits.end()) {
    // Until the user chooses, the view follows the scan, and then rests on the worst split.
    shown = news.isFinal ? std::ranges::max_element(news_.splits, {},
                                                    [](const widgets::SharedPicture& each) {
                                                      return worstOf(each->scan.report.findings);
                                                    })
                         : news_.splits.end() - 1;
  }
  showSplit(static_cast<int>(shown - news_.splits.begin()));
  if (news.isFinal) {
    reopenRow();
    for (const std::string& note : news.notes) {
      Q_EMIT noted(widgets::shown(note));
    }
  }
}

void DatasetWorkspace::showSplit(int index) {
  const widgets::SharedPicture picture = news_.splits.at(index);
  const widgets::SharedPicture earlier = state_->picture();
  const bool isSame = earlier && earlier->scan.report.name == picture->scan.report.name;
  state_->setPicture(picture, isSame);
  page_->showSplits(news_.splits, index);
  list(isSame);
  if ((!earlier || earlier->scan.split != picture->scan.split) &&
      !page_->search().query().isEmpty()) {
    search();
  }
  if (news_.isFinal) {
    showStatus();
    document_.setDatasetLengths({picture->scan.report.name, picture->profile().sampleLengths});
  }
  Q_EMIT outcomeChanged();
  Q_EMIT detailsChanged();
}

void DatasetWorkspace::showStatus(const QString& progress) {
  page_->showStatus(
      problem_.isEmpty() || !progress.isEmpty() ? progress : tr("not read to its end"),
      watcher_.isBusy());
  page_->plot().setPlaceholder(problem_.isEmpty()
                                   ? tr("Reading the dataset…")
                                   : tr("The dataset was not read. Reload to try again."));
}

void DatasetWorkspace::list(bool keepsPlace) {
  // A scan brings news faster than millions of rows can be sorted, so a list that is being made is
  // finished before the next one starts.
  isListStale_ = keepsPlace && listJobs_.isBusy();
  if (isListStale_ || !hasResult()) {
    return;
  }
  listJobs_.submit(
      listJob,
      [picture = state_->picture(), query = state_->query()](const Context& /*context*/) {
        return std::make_shared<const std::vector<int32_t>>(listRows(picture->profile(), query));
      },
      [this, picture = state_->picture(), keepsPlace](widgets::ListedRows rows) {
        page_->showRows(picture, std::move(rows), keepsPlace);
        if (isListStale_) {
          list(true);
        }
      },
      [this](const QString& message) { Q_EMIT failed(message); });
}

void DatasetWorkspace::search() {
  const auto showHits = [this](std::shared_ptr<const std::vector<int64_t>> hits,
                               const QString& status) {
    page_->search().setStatus(status);
    scan::RowQuery query = state_->query();
    query.hits = std::move(hits);
    state_->setQuery(query);
  };
  sideJobs_.drop(rowSearchJob);
  const std::string wanted = page_->search().query().toStdString();
  const scan::SharedSplit split = hasResult() ? state_->picture()->scan.split : nullptr;
  if (wanted.empty() || !split || !split->lexicon) {
    showHits(nullptr, wanted.empty() || !split ? QString() : tr("A search needs a tokenizer."));
    return;
  }
  sideJobs_.submit(
      rowSearchJob,
      [split, wanted](const Context& context) {
        return std::make_shared<const std::vector<int64_t>>(findRowsWithText(
            *split, dataset::chosenRows(split->settings), wanted, context.progress));
      },
      [showHits](const std::shared_ptr<const std::vector<int64_t>>& hits) {
        showHits(hits, tr("in %1").arg(widgets::shown(counted(std::ssize(*hits), "row"))));
      },
      [this, showHits](const QString& message) {
        showHits(nullptr, {});
        Q_EMIT failed(message);
      });
}

void DatasetWorkspace::open(int64_t index, const Rule* rule) {
  const scan::SplitScan& scanned = state_->picture()->scan;
  state_->selectRow(index);
  chosenSplit_ = scanned.report.name;
  openRow_ = {scanned.report.name, scanned.profile->firstRow + index};
  InnerDump inner = innerRowOf(scanned, openRow_->row);
  inner.rule = rule != nullptr ? rule : selected().rule;
  document_.openInner(inner);
}

/// Opens the open row again. It is judged by the conventions of its dataset, which has just been
/// read anew.
void DatasetWorkspace::reopenRow() {
  for (const widgets::SharedPicture& picture : news_.splits) {
    if (openRow_ && document_.showsInner() && picture->scan.report.name == openRow_->split) {
      InnerDump inner = innerRowOf(picture->scan, openRow_->row);
      inner.keepsView = true;
      document_.openInner(inner);
    }
  }
}

void DatasetWorkspace::writeTable(const std::string& path) {
  submitFile(document_, jobs_, path,
             [picture = state_->picture(), query = state_->query(), path](
                 const Context& context, formats::OutputFile& file) {
               constexpr size_t bytesPerWrite = size_t{1} << 20U;
               for (const formats::SharedRowFile& input : picture->scan.split->files) {
                 formats::requireOtherFile(path, input->info().path);
               }
               std::string text = "row,tokens,trained,findings\n";
               const std::vector<int32_t> rows = listRows(picture->profile(), query);
               for (size_t line = 0; line < rows.size(); ++line) {
                 text += csvLineOf(*picture, rows[line]);
                 if (text.size() > bytesPerWrite) {
                   context.progress.report(
                       "Writing", static_cast<double>(line) / static_cast<double>(rows.size()));
                   file.write(std::exchange(text, {}));
                 }
               }
               file.write(text);
             });
}

}  // namespace batchscope::gui
