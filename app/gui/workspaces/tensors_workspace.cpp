#include "app/gui/workspaces/tensors_workspace.h"

#include <array>

#include <QVBoxLayout>

#include "app/gui/workspaces/picture_jobs.h"
#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/formats/write_tensors.h"
#include "engine/tensors/conversion.h"
#include "widgets/common/layouts.h"
#include "widgets/common/plain_text.h"

namespace batchscope::gui {
namespace {

using tensors::Table;
using widgets::shown;
using widgets::Side;
using widgets::TensorItem;

constexpr const char* diffJob = "diff";
constexpr const char* sliceJob = "slice";
constexpr const char* blocksJob = "blocks";
constexpr const char* summaryJob = "summary";

widgets::ShownSlice sliceToShow(const Context& context, const TensorItem& item, Side side,
                                const tensors::SliceChoice& choice, tensors::Tolerance tolerance) {
  widgets::ShownSlice slice{
      .name = item.name, .choice = choice, .isDifference = side == Side::Difference};
  if (item.b) {
    slice.side = std::array{"A", "B", "A − B"}.at(static_cast<size_t>(side));
  }
  if (!item.a || !item.b || item.a->shape() != item.b->shape()) {
    const Tensor& tensor = side == Side::B && item.b ? *item.b : *item.tensor();
    slice.table = std::make_shared<const Table>(context, sliceOf(context, tensor, choice));
    return slice;
  }
  const Tensor a = sliceOf(context, *item.a, choice);
  const Tensor b = sliceOf(context, *item.b, choice);
  slice.a = std::make_shared<const Table>(context, a);
  slice.b = std::make_shared<const Table>(context, b);
  slice.table = side == Side::A ? slice.a : slice.b;
  if (slice.isDifference) {
    slice.table = std::make_shared<const Table>(context, differenceMap(context, a, b, tolerance));
  }
  return slice;
}

struct ItemSummary {
  int item = 0;
  Tensor tensor;
  std::shared_ptr<const tensors::Statistics> statistics;
  std::string problem;
};

/// Returns the first tensor that differs, or else the largest tensor that is quick to open.
int mostTellingItem(const std::vector<TensorItem>& items) {
  constexpr int64_t quickSize = 50'000'000;
  const auto interest = [](const TensorItem& item) -> int64_t {
    if (item.tensor() == nullptr) {
      return -1;
    }
    if (item.diff && item.differs) {
      return INT64_MAX;
    }
    return item.tensor()->size() <= quickSize ? item.tensor()->size() : 0;
  };
  return static_cast<int>(std::ranges::max_element(items, {}, interest) - items.begin());
}

int64_t flatIndexNamed(std::string_view text, const Tensor& tensor) {
  const std::vector<std::string_view> parts = splitAtAny(text, "[], ");
  const Shape shape = parts.size() == 1 ? Shape{tensor.size()} : tensor.shape();
  int64_t flat = 0;
  for (size_t axis = 0; axis < std::max(parts.size(), shape.size()); ++axis) {
    const int64_t index =
        parts.size() == shape.size() ? parseInteger(parts[axis]).value_or(-1) : -1;
    if (index < 0 || index >= shape[axis]) {
      fail("{} is neither a tensor's name, nor an index into the shape {}.", text,
           shapeText(tensor.shape()));
    }
    flat = flat * shape[axis] + index;
  }
  return flat;
}

Vocabulary tensorsVocabulary() {
  using enum widgets::Move;
  return {
      .element = Workspace::tr("Element"),
      .segment = Workspace::tr("Row"),
      .placePrompt = Workspace::tr("An index such as 3, 120; or a tensor, as in labels[3, 120]"),
      .lacks = {NextHit, PreviousHit, Back, Forward, TogglePack, ToggleCamera, NextPeak,
                PreviousPeak, NextTurn, PreviousTurn},
      .mouse = {{Workspace::tr("Click"), Workspace::tr("Pin an element")},
                {Workspace::tr("Drag"), Workspace::tr("Select a range")},
                {Workspace::tr("Shift+drag"), Workspace::tr("Pan")},
                {Workspace::tr("Ctrl+wheel"), Workspace::tr("Zoom about the pointer")}}};
}

}  // namespace

TensorsWorkspace::TensorsWorkspace(Document& document, JobRunner& jobs, QWidget* parent)
    : Workspace("tensors", tr("Tensors"), tensorsVocabulary(), parent),
      document_(document),
      jobs_(jobs),
      model_(new widgets::TensorTreeModel(this)),
      page_(new widgets::TensorsPage(*model_)) {
  widgets::tightColumn(this)->addWidget(page_);
  setFocusProxy(page_);
  servePictures(page_->pictures().store(), jobs, "pictures of tensors");
  connect(&document, &Document::batchChanged, this, &TensorsWorkspace::offerPictures);

  connect(&document, &Document::dumpChanged, this, &TensorsWorkspace::markStale);
  connect(&document, &Document::otherChanged, this, &TensorsWorkspace::markStale);
  connect(&document, &Document::settingsChanged, this, [this] {
    const auto changed = [this](const Option* option) {
      return diffSettings_.text(*option) != document_.userSettings().text(*option);
    };
    if (document_.other() && std::ranges::any_of(area().options, changed)) {
      markStale(true);
    }
  });
  const widgets::HeatMapView* heatMap = &page_->viewer().heatMap();
  connect(page_, &widgets::TensorsPage::sliceWanted, this, &TensorsWorkspace::loadSlice);
  connect(heatMap, &widgets::HeatMapView::blocksWanted, this, &TensorsWorkspace::loadBlocks);
  connect(heatMap, &widgets::HeatMapView::selectionChanged, this, &Workspace::detailsChanged);
}

Fit TensorsWorkspace::fit() const {
  return document_.dump() ? Fit::Fits : Fit::NoTab;
}

Controls TensorsWorkspace::controls() const {
  return {.options = area().options,
          .inapplicable = document_.other() ? OptionList() : area().options};
}

Selected TensorsWorkspace::selected() const {
  return {details()};
}

Exports TensorsWorkspace::exports() {
  return {
      .tensors = writerIf(hasResult(), &TensorsWorkspace::writeTensors),
      .table = writerIf(page_->viewer().slice().table != nullptr, &TensorsWorkspace::writeTable)};
}

CliCommand TensorsWorkspace::command() const {
  return document_.other() ? CliCommand{.name = "diff"}
                           : CliCommand{.name = "info", .words = "--stats"};
}

Outcome TensorsWorkspace::outcome() const {
  if (!hasResult()) {
    return {};
  }
  const std::string count =
      counted(std::ranges::count_if(document_.dump()->entries, &Entry::tensor), "tensor");
  return {.headline = shown(diff_ ? diff_->headline() : count),
          .whatWasChecked =
              diff_ ? tr("No rules run here. F8 steps through the tensors that differ.")
                    : tr("No rules run here. F8 steps through the tensors that hold NaN or Inf."),
          .device = device_};
}

widgets::Details TensorsWorkspace::details() const {
  widgets::Details details = page_->viewer().selectionDetails();
  const TensorItem& item = page_->currentItem();
  const Tensor* tensor = page_->shownTensor();
  if (details.title.empty()) {
    details.title = item.name;
  }
  if (tensor != nullptr) {
    details.add("Type", tensor->typeText());
    details.add("Size", fmt::format("{}, {}", counted(tensor->size(), "element"),
                                    counted(tensor->byteCount(), "byte")));
  }
  if (tensor != nullptr && !tensor->device().empty()) {
    details.add("Saved from", tensor->device());
  }
  if (item.statistics || !item.remark.empty()) {
    details.add(item.diff ? "All of A" : "Summary",
                item.statistics ? item.statistics->text() : item.remark);
  }
  if (!item.verdict.empty() && document_.other()) {
    details.add("Compared", item.verdict, item.differs);
    details.add("B is", document_.other()->source);
  }
  return details;
}

bool TensorsWorkspace::isMoving() const {
  return page_->viewer().heatMap().isGliding();
}

void TensorsWorkspace::perform(widgets::Move move) {
  page_->perform(move);
}

void TensorsWorkspace::writeTensors(const std::string& path) {
  submitExport(document_, jobs_, path, [dump = document_.dump(), path](const Context& context) {
    formats::writeTensors(context, tensors::convertToTensors(*dump, {}).tensors, path);
  });
}

void TensorsWorkspace::writeTable(const std::string& path) {
  submitExport(document_, jobs_, path,
               [table = page_->viewer().slice().table, path](const Context& context) {
                 table->writeCsv(path, context.progress);
               });
}

void TensorsWorkspace::goTo(const std::string& place) {
  std::string index = place;
  const std::string name = model_->itemNamed(place) ? place : place.substr(0, place.rfind('['));
  if (const std::optional<int> item = model_->itemNamed(name)) {
    page_->chooseItem(*item);
    index = place.substr(name.size());
  }
  const Tensor* tensor = page_->shownTensor();
  if (tensor != nullptr && !index.empty()) {
    page_->goToElement(flatIndexNamed(index, *tensor));
  }
  page_->setFocus();
}

void TensorsWorkspace::showEntry(const std::string& name) {
  chosenName_ = name;
  if (const std::optional<int> item = model_->itemNamed(name)) {
    page_->chooseItem(*item);
  }
}

void TensorsWorkspace::showEvent(QShowEvent* /*event*/) {
  if (stale_) {
    refresh();
  } else {
    summariseSome();
  }
}

void TensorsWorkspace::hideEvent(QHideEvent* /*event*/) {
  jobs_.drop(summaryJob);
}

void TensorsWorkspace::markStale(bool keepsPlace) {
  for (const char* job : {diffJob, sliceJob, blocksJob, summaryJob}) {
    jobs_.drop(job);
  }
  stale_ = true;
  diff_.reset();
  if (!keepsPlace) {
    chosenName_.clear();
    model_->setContent(nullptr, nullptr, nullptr);
    page_->startOver();
    page_->offerPictures(nullptr);
    page_->showSlice({});
  }
  if (isVisible() && hasResult()) {
    refresh();
  }
}

void TensorsWorkspace::refresh() {
  stale_ = false;
  if (!document_.other()) {
    showContent();
    return;
  }
  diffSettings_ = document_.userSettings();
  jobs_.submit(
      diffJob,
      [a = document_.dump(), b = document_.other(),
       settings = diffSettings_](const Context& context) {
        return std::make_shared<const tensors::DumpDiff>(
            tensors::diffDumps(context, *a, *b, settings));
      },
      [this](std::shared_ptr<const tensors::DumpDiff> diff) {
        diff_ = std::move(diff);
        showContent();
      },
      [this](const QString& message) {
        showContent();
        Q_EMIT failed(message);
      });
}

void TensorsWorkspace::showContent() {
  model_->setContent(document_.dump().get(), document_.other().get(), diff_.get());
  nextToSummarise_ = 0;
  page_->chooseItem(model_->itemNamed(chosenName_).value_or(mostTellingItem(model_->items())));
  loadSlice();
  summariseSome();
  Q_EMIT outcomeChanged();
}

void TensorsWorkspace::offerPictures() {
  const Tensor* tensor =
      stale_ || page_->side() == Side::Difference ? nullptr : page_->shownTensor();
  const auto ofBatch =
      document_.report() ? document_.report()->summary<pixels::PixelsSummary>() : nullptr;
  page_->offerPictures(tensor != nullptr ? picturesInTensor(*tensor, ofBatch.get()) : nullptr);
}

void TensorsWorkspace::loadSlice() {
  const TensorItem& item = page_->currentItem();
  const Side side = page_->side();
  if (!item.name.empty()) {
    chosenName_ = item.name;
  }
  offerPictures();
  if (item.tensor() == nullptr) {
    jobs_.drop(sliceJob);
    jobs_.drop(blocksJob);
    page_->axes().setShape({});
    page_->showSlice({});
    Q_EMIT detailsChanged();
    return;
  }

  page_->axes().setShape(page_->shownTensor()->shape());
  jobs_.submit(
      sliceJob,
      [item, side, choice = page_->axes().choice(),
       tolerance = tensors::toleranceOf(diffSettings_)](const Context& context) {
        return sliceToShow(context, item, side, choice, tolerance);
      },
      [this](widgets::ShownSlice slice) {
        device_ = deviceAndTime(jobs_);
        jobs_.drop(blocksJob);
        page_->showSlice(std::move(slice));
        Q_EMIT outcomeChanged();
        Q_EMIT detailsChanged();
      },
      [this](const QString& message) {
        jobs_.drop(blocksJob);
        page_->showSlice({});
        Q_EMIT failed(message);
      });
}

void TensorsWorkspace::loadBlocks(const tensors::BlockGrid& grid) {
  jobs_.submit(
      blocksJob,
      [table = page_->viewer().slice().table, grid](const Context& context) {
        return table->measure(context, grid);
      },
      [this](tensors::BlockMap blocks) { page_->viewer().heatMap().setBlocks(std::move(blocks)); },
      reportFailure());
}

/// Summarises a few tensors at a time, so that what the user asks for meanwhile has little to wait
/// for.
void TensorsWorkspace::summariseSome() {
  constexpr size_t mostTensors = 500;
  const std::vector<TensorItem>& items = model_->items();
  std::vector<ItemSummary> some;
  int64_t elements = 0;
  for (int item = nextToSummarise_;
       item < std::ssize(items) && some.size() < mostTensors && elements < tensors::elementsPerPart;
       ++item) {
    if (const Tensor* tensor = items[item].tensor()) {
      some.push_back({item, *tensor});
      elements += tensor->size();
    }
  }
  if (some.empty()) {
    return;
  }
  jobs_.submit(
      summaryJob,
      [some](const Context& context) {
        std::vector<ItemSummary> done = some;
        for (ItemSummary& summary : done) {
          try {
            summary.statistics = std::make_shared<const tensors::Statistics>(
                tensors::statisticsOf(context, summary.tensor));
          } catch (const Error& error) {
            summary.problem = error.what();
          }
        }
        return done;
      },
      [this](const std::vector<ItemSummary>& done) {
        for (const ItemSummary& summary : done) {
          model_->setStatistics(summary.item, summary.statistics, summary.problem);
        }
        nextToSummarise_ = done.back().item + 1;
        Q_EMIT detailsChanged();
        summariseSome();
      },
      reportFailure());
}

JobRunner::OnFailure TensorsWorkspace::reportFailure() {
  return [this](const QString& message) { Q_EMIT failed(message); };
}

}  // namespace batchscope::gui
