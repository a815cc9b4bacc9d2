#include "widgets/packing/lower_views.h"

#include <QHBoxLayout>
#include <QStackedWidget>
#include <QTabBar>
#include <fmt/core.h>

#include "engine/core/text.h"
#include "widgets/common/layouts.h"
#include "widgets/common/plain_text.h"
#include "widgets/packing/attention_view.h"
#include "widgets/packing/sequences_view.h"
#include "widgets/packing/text_view.h"
#include "widgets/packing/token_styles.h"

namespace batchscope::widgets {

LowerViews::LowerViews(PackingState& state, QWidget* parent)
    : QWidget(parent),
      state_(state),
      tabs_(new QTabBar),
      heading_(new ViewHeading),
      rows_(new SourceRowsView(state)),
      pages_(new QStackedWidget) {
  const std::initializer_list<std::tuple<const char*, QString, QWidget*>> views{
      {"rows", tr("Rows"), rows_},
      {"text", tr("Text"), new TextView(state)},
      {"attention", tr("Attention"), new AttentionView(state)},
      {"sequences", tr("Sequences"), new SequencesView(state)}};
  for (const auto& [name, title, view] : views) {
    tabs_->setTabData(tabs_->addTab(title), name);
    pages_->addWidget(view);
  }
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
    isChosen_ = true;
    showHeading();
  });
  connect(&state, &PackingState::viewChanged, this, [this] {
    const bool isFirst = !std::exchange(hadView_, state_.view() != nullptr);
    if (state_.view() && isFirst && !isChosen_) {
      tabs_->setCurrentIndex(mostTelling());
      isChosen_ = false;
    }
    showHeading();
  });
}

bool LowerViews::choose(std::string_view name) {
  for (int tab = 0; tab < tabs_->count(); ++tab) {
    if (tabs_->tabData(tab) == shown(name)) {
      tabs_->setCurrentIndex(tab);
      isChosen_ = true;
      return true;
    }
  }
  return false;
}

void LowerViews::chooseNext() {
  tabs_->setCurrentIndex((tabs_->currentIndex() + 1) % tabs_->count());
}

LowerViews::Tab LowerViews::mostTelling() const {
  const packing::BatchView& view = *state_.view();
  if (view.packed) {
    return RowsTab;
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
      heading_->setContent(
          {},
          state_.tokenizer() != nullptr ? QString() : tr("drop a tokenizer.json here to read it"),
          view->labels.empty() ? nullptr : TextView::legend);
      break;
    case AttentionTab:
      heading_->setContent({}, AttentionView::subtitleOf(*view),
                           [view] { return AttentionView::legendOf(*view); });
      break;
    default:
      heading_->setContent({}, {}, {});
  }
}

}  // namespace batchscope::widgets
