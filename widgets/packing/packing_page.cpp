#include "widgets/packing/packing_page.h"

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QLabel>
#include <QSplitter>
#include <QToolButton>
#include <QVBoxLayout>
#include <fmt/format.h>

#include "engine/core/text.h"
#include "widgets/chat/tokenizer_offer.h"
#include "widgets/common/controls.h"
#include "widgets/common/layouts.h"
#include "widgets/common/minimap.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/search_bar.h"
#include "widgets/common/theme.h"
#include "widgets/common/view_heading.h"
#include "widgets/packing/assumptions_bar.h"
#include "widgets/packing/lanes.h"
#include "widgets/packing/lower_views.h"
#include "widgets/packing/padding_cost_view.h"
#include "widgets/packing/text_canvas.h"
#include "widgets/packing/token_styles.h"
#include "widgets/packing/values_bar.h"

namespace batchscope::widgets {
namespace {

void paintOverview(const LaneFrame& frame, const PackingState& state) {
  if (!state.view()) {
    return;
  }
  const packing::BatchView& view = *state.view();
  const auto partOf = [&frame](int top, int height) {
    return LaneFrame{frame.painter, frame.scale, frame.cells,
                     QRect(frame.rect.left(), top, frame.rect.width(), height)};
  };
  const int split = view.labels.empty() ? frame.rect.height() : frame.rect.height() * 3 / 5;
  tokenLane(view, nullptr).paint(partOf(frame.rect.top(), split));
  if (!view.labels.empty()) {
    labelLane(view, nullptr)
        .paint(partOf(frame.rect.top() + split + 1, frame.rect.height() - split - 1));
  }
  paintPointers(partOf(0, frame.rect.top() - 1), view, state.hits());
}

/// Returns the ids in a query, or nothing if any of its words is no id.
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

std::string dumpedSubtitle(const packing::CheckSummary& summary) {
  if (!summary.notes.empty()) {
    return fmt::format("{}", fmt::join(summary.notes, "; "));
  }
  return summary.rows == 1 ? "one row of " + counted(summary.width, "slot")
                           : fmt::format("{} × {} slots, row after row", grouped(summary.rows),
                                         grouped(summary.width));
}

}  // namespace

PackingPage::PackingPage(PackingState& state, QWidget* parent)
    : QWidget(parent),
      state_(state),
      packSwitch_(new QCheckBox(tr("Pack"))),
      wholeSwitch_(new QCheckBox(tr("Whole batch"))),
      assumptions_(new AssumptionsBar),
      offer_(new TokenizerOffer),
      costs_(new PaddingCostView(state)),
      placeholder_(placeholderLabel()),
      lanesHeading_(new ViewHeading),
      minimap_(new Minimap(state.slotAxis(),
                           [&state](const LaneFrame& frame) { paintOverview(frame, state); })),
      lanes_(new PackedLanesView(state)),
      lower_(new LowerViews(state)),
      search_(new SearchBar(tr("Find ids or text"))),
      navigator_(state, *lanes_, lower_->rows()) {
  auto* values = new ValuesBar(state);
  auto* head = new QHBoxLayout;
  head->addWidget(lanesHeading_, 1);
  head->addWidget(values);
  head->addWidget(wholeSwitch_);
  wholeSwitch_->setObjectName("whole-batch");
  wholeSwitch_->setToolTip(
      tr("Show the batch that all ranks of the group make together, or only this rank's shard"));
  wholeSwitch_->setMinimumWidth(wholeSwitch_->sizeHint().width() + rightMarginWidth(*this) / 2);
  wholeSwitch_->hide();
  connect(wholeSwitch_, &QCheckBox::clicked, this, &PackingPage::wholeSwitched);
  QSplitter* splitter =
      splitterOf(Qt::Vertical, paneOf(head, paneOf(minimap_, lanes_)), lower_, {5400, 4600});
  splitter->setCollapsible(0, false);
  views_ = splitter;

  QVBoxLayout* layout = tightColumn(this);
  layout->addLayout(makeToolRow());
  layout->addWidget(offer_);
  offer_->hide();
  layout->addWidget(splitter, 1);
  layout->addWidget(placeholder_, 1);
  setFocusProxy(lanes_);
  setMinimumWidth(36 * fontMetrics().height());

  connect(&state, &PackingState::viewChanged, this, &PackingPage::showView);
  connect(&state, &PackingState::hitsChanged, minimap_, &Minimap::refresh);
  connect(&state.selection(), &SelectionModel::changed, this, &PackingPage::followSelection);
  connect(values, &ValuesBar::largestRequested, this, [this] { perform(Move::NextPeak); });
  connect(search_, &SearchBar::queryChanged, this, &PackingPage::startSearch);
  connect(search_, &SearchBar::stepRequested, this, &PackingPage::stepThroughHits);
  connect(search_, &SearchBar::left, lanes_, qOverload<>(&QWidget::setFocus));
}

QLayout* PackingPage::makeToolRow() {
  auto* row = new QHBoxLayout;
  row->setContentsMargins(rightMarginWidth(*this), 4, rightMarginWidth(*this), 2);
  row->setSpacing(4);
  packSwitch_->setObjectName("pack");
  packSwitch_->setToolTip(
      tr("Unpad, splice and pack the rows, or show them as they were dumped (Ctrl+K)"));
  // The controls stand on one line, under the captions of the assumptions, in either mode.
  packSwitch_->setMinimumHeight(search_->sizeHint().height());
  row->addStrut(std::max(assumptions_->sizeHint().height(), costs_->sizeHint().height()));
  connect(packSwitch_, &QCheckBox::clicked, this, &PackingPage::packSwitched);
  row->addWidget(packSwitch_, 0, Qt::AlignBottom);
  row->addWidget(assumptions_, 100);
  row->addWidget(costs_, 100);
  row->addStretch(1);
  const auto addButton = [&](const QString& text, const QString& meaning, const QString& keys,
                             Move move) {
    QToolButton* button = toolButton({}, text, meaning, QString("%1 (%2)").arg(meaning, keys));
    button->setFocusPolicy(Qt::NoFocus);
    connect(button, &QToolButton::clicked, this, [this, move] { perform(move); });
    zoomButtons_.push_back(button);
    row->addWidget(button, 0, Qt::AlignBottom);
  };
  row->addWidget(search_, 0, Qt::AlignBottom);
  row->addSpacing(6);
  addButton("−", tr("Zoom out"), tr("S, or Ctrl+wheel"), Move::ZoomOut);
  addButton("+", tr("Zoom in"), tr("W, or Ctrl+wheel"), Move::ZoomIn);
  addButton(tr("All"), tr("Fit the whole batch"), tr("Ctrl+0"), Move::FitAll);
  addButton(tr("Tokens"), tr("Zoom to single tokens"), tr("Ctrl+1"), Move::ZoomToTokens);
  return row;
}

/// In a narrow window the assumptions matter more than the buttons, which have keys.
void PackingPage::resizeEvent(QResizeEvent* /*event*/) {
  for (QWidget* button : zoomButtons_) {
    button->setVisible(width() >= 58 * fontMetrics().height());
  }
}

void PackingPage::paintEvent(QPaintEvent* /*event*/) {
  QPainter(this).fillRect(rect(), theme().canvas);
}

void PackingPage::perform(Move move) {
  if (move == Move::Find) {
    search_->takeFocus();
  } else if (move == Move::NextView) {
    lower_->chooseNext();
  } else if (move == Move::TogglePack) {
    packSwitch_->click();
  } else if (move == Move::Copy && !selectedText().isEmpty()) {
    QApplication::clipboard()->setText(selectedText());
  } else if (state_.view()) {
    navigator_.perform(move);
  }
}

/// Returns the text of the selected tokens. It is empty unless a view of text has the focus.
QString PackingPage::selectedText() const {
  const IndexRange slots = state_.slotsOf(state_.selection().current());
  if (slots.empty() || state_.tokenizer() == nullptr || state_.view()->ids.empty() ||
      qobject_cast<TextCanvas*>(QApplication::focusWidget()) == nullptr) {
    return {};
  }
  const HostArray<int64_t> ids = state_.view()->ids.slice(slots.begin, slots.size());
  return QString::fromStdString(state_.tokenizer()->decode(ids, false));
}

void PackingPage::showMode(bool packs, const QString& placeholder) {
  const bool hasView = state_.view() != nullptr;
  packSwitch_->setChecked(packs);
  assumptions_->setVisible(hasView && !packs);
  costs_->setVisible(hasView && packs);
  offer_->setVisible(hasView && state_.view()->dumped &&
                     state_.view()->dumped->summary.lacksTokenizer);
  views_->setVisible(hasView);
  placeholder_->setVisible(!hasView);
  placeholder_->setText(placeholder);
}

void PackingPage::showShardSwitch(bool isOffered, bool showsWhole) {
  wholeSwitch_->setVisible(isOffered);
  wholeSwitch_->setChecked(showsWhole);
}

void PackingPage::showView() {
  minimap_->refresh();
  const std::shared_ptr<const packing::BatchView> view = state_.view();
  if (!view) {
    lanesHeading_->setContent({}, {}, {});
    search_->clear();
    return;
  }
  const auto legend = [view] { return slotLegend(*view); };
  if (view->dumped) {
    lanesHeading_->setContent(view->dumped->summary.isJoined ? tr("All ranks") : tr("As dumped"),
                              shown(dumpedSubtitle(view->dumped->summary)), legend);
  } else if (!view->packed->refusal.empty()) {
    lanesHeading_->setContent(tr("Not packed"), tr("each placeholder is drawn as one slot"),
                              legend);
  } else {
    const packing::PackSummary& summary = view->packed->summary;
    lanesHeading_->setContent(summary.isThd() ? tr("Packed as THD") : tr("Padded as BSHD"),
                              shown(layoutSubtitle(summary)), legend);
  }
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
  if (!tokens.empty() && !lower_->rows().isDragging()) {
    lower_->rows().reveal(tokens.begin);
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
