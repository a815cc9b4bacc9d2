#include "widgets/packing/lower_views.h"

#include <QHBoxLayout>
#include <QStackedWidget>
#include <QTabBar>
#include <fmt/core.h>

#include "engine/core/text.h"
#include "widgets/chat/role_table.h"
#include "widgets/common/layouts.h"
#include "widgets/common/plain_text.h"
#include "widgets/packing/answers_view.h"
#include "widgets/packing/attention_view.h"
#include "widgets/packing/sequences_view.h"
#include "widgets/packing/text_painter.h"
#include "widgets/packing/text_view.h"
#include "widgets/packing/token_styles.h"

namespace batchscope::widgets {

LowerViews::LowerViews(PackingState& state, QWidget* parent)
    : QWidget(parent),
      state_(state),
      tabs_(new QTabBar),
      heading_(new ViewHeading),
      rows_(new SourceRowsView(state)),
      roles_(new RoleTable),
      pages_(new QStackedWidget) {
  const std::initializer_list<std::tuple<const char*, QString, QWidget*>> views{
      {"rows", tr("Rows"), rows_},
      {"text", tr("Text"), makeTextPage()},
      {"attention", tr("Attention"), new AttentionView(state)},
      {"sequences", tr("Sequences"), new SequencesView(state)},
      {"answers", tr("Answers"), new AnswersView(state)}};
  for (const auto& [name, title, view] : views) {
    tabs_->setTabData(tabs_->addTab(title), name);
    pages_->addWidget(view);
  }
  tabs_->setTabVisible(AnswersTab, false);
  tabs_->setObjectName("lower-views");
  tabs_->setAccessibleName(tr("Views"));
  tabs_->setDrawBase(false);
  tabs_->setUsesScrollButtons(false);

  auto* head = new QHBoxLayout;
  head->addWidget(tabs_);
  head->addWidget(heading_, 1);
  QVBoxLayout* layout = tightColumn(this);
  layout->addLayout(head);
  layout->addWidget(pages_, 1);

  connect(tabs_, &QTabBar::currentChanged, this, [this](int tab) {
    pages_->setCurrentIndex(tab);
    chosen_ = tab;
    showHeading();
  });
  connect(&state, &PackingState::viewChanged, this, &LowerViews::offerTabs);
  connect(&state, &PackingState::seriesChanged, this, &LowerViews::showHeading);
}

QWidget* LowerViews::makeTextPage() {
  auto* page = new QWidget;
  auto* row = new QHBoxLayout(page);
  row->setContentsMargins({});
  row->setSpacing(0);
  row->addWidget(new TextView(state_), 1);
  row->addWidget(roles_);
  roles_->hide();
  return page;
}

/// Shows the table of roles, except in a narrow window. There the text needs the room, and the
/// Details panel still has the shares.
void LowerViews::showRoles() {
  const bool hasChats = state_.view() && !state_.view()->turns.empty();
  roles_->setVisible(hasChats && width() >= 3 * roles_->width());
}

void LowerViews::resizeEvent(QResizeEvent* /*event*/) {
  showRoles();
}

void LowerViews::offerTabs() {
  const bool isFirst = !std::exchange(hadView_, state_.view() != nullptr);
  if (state_.view()) {
    const bool hasAnswers = !state_.view()->answerSets.empty();
    if (isFirst || hasAnswers != tabs_->isTabVisible(AnswersTab)) {
      // Changing the tab sets `chosen_`, which is restored because the user has not made this
      // choice.
      const std::optional<int> chosen = chosen_;
      tabs_->setTabVisible(AnswersTab, hasAnswers);
      tabs_->setCurrentIndex(chosen && tabs_->isTabVisible(*chosen) ? *chosen : mostTelling());
      chosen_ = chosen;
    }
    if (const auto& dumped = state_.view()->dumped) {
      if (const auto& chats = dumped->summary.chats) {
        roles_->showSummary(*chats);
      }
    }
  }
  showRoles();
  showHeading();
}

bool LowerViews::choose(std::string_view name) {
  for (int tab = 0; tab < tabs_->count(); ++tab) {
    if (tabs_->tabData(tab) == shown(name)) {
      if (tabs_->isTabVisible(tab)) {
        tabs_->setCurrentIndex(tab);
      }
      chosen_ = tab;
      return true;
    }
  }
  return false;
}

void LowerViews::chooseNext() {
  const int next = tabs_->currentIndex() + 1;
  tabs_->setCurrentIndex(tabs_->isTabVisible(next) ? next : 0);
}

LowerViews::Tab LowerViews::mostTelling() const {
  const packing::BatchView& view = *state_.view();
  if (view.packed) {
    return RowsTab;
  }
  if (!view.answerSets.empty()) {
    return AnswersTab;
  }
  if (std::ranges::any_of(view.findings, packing::concernsAttention)) {
    return AttentionTab;
  }
  if (state_.tokenizer() != nullptr && !view.ids.empty()) {
    return TextTab;
  }
  return view.source.rowCount() > 1 ? RowsTab : SequencesTab;
}

void LowerViews::showHeading() {
  const std::shared_ptr<const packing::BatchView> view = state_.view();
  if (!view) {
    heading_->setContent({}, {}, {});
    return;
  }
  switch (tabs_->currentIndex()) {
    case RowsTab:
      heading_->setContent({},
                           shown(fmt::format("as dumped, {} × {}", grouped(view->source.rowCount()),
                                             grouped(view->source.width))),
                           [view] { return sourceLegend(*view); });
      break;
    case TextTab:
      showTextHeading({});
      break;
    case AnswersTab:
      showTextHeading(AnswersView::subtitleOf(*view));
      break;
    case AttentionTab:
      heading_->setContent({}, AttentionView::subtitleOf(*view),
                           [view] { return AttentionView::legendOf(*view); });
      break;
    default:
      heading_->setContent({}, {}, {});
  }
}

void LowerViews::showTextHeading(QString subtitle) {
  if (state_.tokenizer() == nullptr) {
    subtitle = tr("drop a tokenizer.json here to read it");
  }
  heading_->setContent({}, subtitle, [this] { return TextPainter::legendOf(state_); });
}

}  // namespace batchscope::widgets
