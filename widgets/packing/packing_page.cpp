#include "widgets/packing/packing_page.h"

#include <QSplitter>
#include <QToolButton>
#include <QVBoxLayout>
#include <fmt/core.h>

#include "engine/core/text.h"
#include "widgets/common/minimap.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/search_bar.h"
#include "widgets/common/theme.h"
#include "widgets/packing/lanes.h"
#include "widgets/packing/padding_cost_view.h"
#include "widgets/packing/sequence_text_view.h"

namespace batchscope::widgets {
namespace {

QWidget* stacked(std::initializer_list<QWidget*> widgets, const QWidget* growing) {
  auto* box = new QWidget;
  auto* layout = new QVBoxLayout(box);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  for (QWidget* widget : widgets) {
    layout->addWidget(widget, widget == growing ? 1 : 0);
  }
  return box;
}

void paintOverview(const LaneFrame& frame, const PackingState& state) {
  if (!state.view()) {
    return;
  }
  const packing::PackedView& view = *state.view();
  const auto partOf = [&frame](int top, int height) {
    return LaneFrame{frame.painter, frame.scale, frame.cells,
                     QRect(frame.rect.left(), top, frame.rect.width(), height)};
  };
  const int split = frame.rect.height() * 3 / 5;
  tokenLane(view, nullptr).paint(partOf(frame.rect.top(), split));
  labelLane(view, nullptr)
      .paint(partOf(frame.rect.top() + split + 1, frame.rect.height() - split - 1));
  paintPointers(partOf(0, frame.rect.top() - 1), view, state.hits());
}

/// Nothing if a word is no id.
std::optional<std::vector<int64_t>> idsIn(const std::string& query) {
  std::vector<int64_t> ids;
  for (const std::string_view word : splitAtAny(query, " ,[]")) {
    const std::optional<int64_t> id = parseInteger(word);
    if (!id) {
      return std::nullopt;
    }
    ids.push_back(*id);
  }
  return ids;
}

std::string layoutSubtitle(const packing::PackSummary& summary) {
  if (!summary.isThd()) {
    return fmt::format("{} × {} slots, row after row", grouped(summary.sequenceCount()),
                       grouped(summary.maxPaddedLength));
  }
  const std::optional<int64_t> rank = summary.geometry.cpRank;
  return rank ? fmt::format("rank {} takes {} of {}", *rank,
                            grouped(summary.thdSlots / summary.geometry.cp),
                            counted(summary.thdSlots, "slot"))
              : "what the model is fed";
}

}  // namespace

PackingPage::PackingPage(PackingState& state, QWidget* parent)
    : QWidget(parent),
      state_(state),
      lanesHeading_(new ViewHeading),
      minimap_(new Minimap(state.slotAxis(),
                           [&state](const LaneFrame& frame) { paintOverview(frame, state); })),
      lanes_(new PackedLanesView(state)),
      rowsHeading_(new ViewHeading),
      rows_(new SourceRowsView(state)),
      search_(new SearchBar(tr("Find ids or text"))),
      navigator_(state, *lanes_, *rows_) {
  auto* splitter = new QSplitter(Qt::Vertical);
  splitter->addWidget(
      stacked({lanesHeading_, minimap_, lanes_, new SequenceTextView(state)}, lanes_));
  splitter->addWidget(stacked({rowsHeading_, rows_}, rows_));
  splitter->setCollapsible(0, false);
  splitter->setSizes({6400, 3600});

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addLayout(makeToolRow());
  layout->addWidget(splitter, 1);
  setFocusProxy(lanes_);

  connect(&state, &PackingState::viewChanged, this, &PackingPage::showView);
  connect(&state, &PackingState::hitsChanged, minimap_, &Minimap::refresh);
  connect(&state.selection(), &SelectionModel::changed, this, &PackingPage::followSelection);
  connect(search_, &SearchBar::queryChanged, this, &PackingPage::startSearch);
  connect(search_, &SearchBar::stepRequested, this, &PackingPage::stepThroughHits);
  connect(search_, &SearchBar::left, lanes_, qOverload<>(&QWidget::setFocus));
}

QLayout* PackingPage::makeToolRow() {
  auto* row = new QHBoxLayout;
  row->setContentsMargins(0, 10, rightMarginWidth(*this), 2);
  row->setSpacing(4);
  row->addWidget(new PaddingCostView(state_), 1);
  row->addWidget(search_);

  const auto addButton = [&](const QString& text, const QString& tip, Move move) {
    auto* button = new QToolButton;
    button->setText(text);
    button->setToolTip(tip);
    button->setAccessibleName(tip);
    button->setFocusPolicy(Qt::NoFocus);
    connect(button, &QToolButton::clicked, this, [this, move] { perform(move); });
    row->addWidget(button);
  };
  row->addSpacing(6);
  addButton("−", tr("Zoom out (S, or Ctrl+wheel)"), Move::ZoomOut);
  addButton("+", tr("Zoom in (W, or Ctrl+wheel)"), Move::ZoomIn);
  addButton(tr("All"), tr("Fit the whole batch (Ctrl+0)"), Move::FitAll);
  addButton(tr("Tokens"), tr("Zoom to single tokens (Ctrl+1)"), Move::ZoomToTokens);
  return row;
}

void PackingPage::paintEvent(QPaintEvent* /*event*/) {
  QPainter(this).fillRect(rect(), theme().canvas);
}

void PackingPage::perform(Move move) {
  if (move == Move::Find) {
    search_->takeFocus();
  } else if (state_.view()) {
    navigator_.perform(move);
  }
}

void PackingPage::showView() {
  minimap_->refresh();
  const std::shared_ptr<const packing::PackedView> view = state_.view();
  if (!view) {
    lanesHeading_->setContent({}, {}, {});
    rowsHeading_->setContent({}, {}, {});
    search_->clear();
    return;
  }
  const QString title = view->summary.isThd() ? tr("Packed as THD") : tr("Padded as BSHD");
  lanesHeading_->setContent(view->refusal.empty() ? title : tr("Not packed"),
                            view->refusal.empty() ? shown(layoutSubtitle(view->summary))
                                                  : tr("each placeholder is drawn as one slot"),
                            [view] { return slotLegend(*view); });
  rowsHeading_->setContent(tr("Source rows"),
                           shown(fmt::format("as dumped, {} × {}", grouped(view->source.rowCount()),
                                             grouped(view->source.width))),
                           [view] { return sourceLegend(*view); });
  startSearch();
}

/// Each view brings the selection into sight, unless some of it is already.
void PackingPage::followSelection() {
  const Selection selection = state_.selection().current();
  const IndexRange slots = state_.slotsOf(selection);
  const AxisScale aimedAt{lanes_->axis().target(), lanes_->axis().length()};
  if (slots.size() == 1 || (!slots.empty() && slots.clippedTo(aimedAt.visible()).empty())) {
    lanes_->axis().reveal(slots.begin);
  }
  // While the user drags in the rows, they must not move under the pointer.
  const IndexRange tokens = state_.tokensOf(selection);
  if (!tokens.empty() && !rows_->isDragging()) {
    rows_->reveal(tokens.begin);
  }
  showSearchStatus();
}

/// Numbers are ids, unless they are in quotes.
SearchQuery PackingPage::typedQuery() const {
  const std::string typed = search_->query().toStdString();
  if (const std::optional<std::vector<int64_t>> ids = idsIn(typed); ids && !ids->empty()) {
    return {*ids};
  }
  const bool quoted = typed.size() > 2 && typed.starts_with('"') && typed.ends_with('"');
  if (state_.tokenizer() == nullptr) {
    return {};
  }
  return {.text = quoted ? typed.substr(1, typed.size() - 2) : typed};
}

void PackingPage::startSearch() {
  const SearchQuery query = typedQuery();
  searching_ = !query.empty();
  stepAfterSearch_ = 0;
  state_.setHits({});
  showSearchStatus();
  Q_EMIT searchRequested(query);
}

void PackingPage::showHits(HostArray<int64_t> slots) {
  searching_ = false;
  state_.setHits(std::move(slots));
  showSearchStatus();
  if (stepAfterSearch_ != 0) {
    stepThroughHits(std::exchange(stepAfterSearch_, 0));
  }
}

void PackingPage::stepThroughHits(int direction) {
  if (searching_) {
    stepAfterSearch_ = direction;
  } else {
    perform(direction > 0 ? Move::NextHit : Move::PreviousHit);
  }
}

void PackingPage::showSearchStatus() {
  const HostArray<int64_t>& hits = state_.hits();
  const IndexRange selected = state_.slotsOf(state_.selection().current());
  const int64_t* current = std::ranges::lower_bound(hits, selected.begin);
  if (search_->query().isEmpty() || searching_) {
    search_->setStatus({});
  } else if (typedQuery().empty()) {
    search_->setStatus(tr("text needs a tokenizer"));
  } else if (!selected.empty() && current != hits.end() && *current == selected.begin) {
    search_->setStatus(
        shown(fmt::format("{} of {}", grouped(current - hits.begin() + 1), grouped(hits.size()))));
  } else {
    search_->setStatus(hits.empty() ? tr("no hits") : shown(counted(hits.size(), "hit")));
  }
}

}  // namespace batchscope::widgets
