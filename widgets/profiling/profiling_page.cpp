#include "widgets/profiling/profiling_page.h"

#include <algorithm>

#include <QLabel>
#include <QScrollArea>
#include <QStackedWidget>
#include <QTabBar>
#include <QTabWidget>

#include "engine/core/text.h"
#include "widgets/common/layouts.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/view_heading.h"
#include "widgets/profiling/accuracy_pane.h"
#include "widgets/profiling/comparison_pane.h"
#include "widgets/profiling/curve_labels.h"
#include "widgets/profiling/error_strip.h"
#include "widgets/profiling/estimate_pane.h"
#include "widgets/profiling/plot_bar.h"
#include "widgets/profiling/rows_pane.h"

namespace batchscope::widgets {

ProfilingPage::ProfilingPage(ProfilingState& state, QWidget* parent)
    : QWidget(parent),
      state_(state),
      heading_(new ViewHeading),
      plot_(new LatencyPlot(state)),
      estimatePlots_(new EstimatePlots(state)),
      shapeForm_(new ShapeForm(state)),
      queries_(new QStackedWidget),
      form_(new QueryForm(state)),
      answer_(new AnswerPane(state)),
      mapping_(new MappingPane(state)),
      chooser_(new ColumnChooser),
      reason_(placeholderLabel()),
      plots_(makePlots()),
      upper_(new QStackedWidget),
      tabs_(new QTabWidget),
      splitter_(splitterOf(Qt::Vertical, upper_, tabs_, {6200, 3800})) {
  reason_->setObjectName("no-curves");

  reason_->setMargin(fontMetrics().height());
  upper_->addWidget(plots_);
  upper_->addWidget(estimatePlots_);
  upper_->addWidget(reason_);
  upper_->addWidget(chooser_);
  chooser_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  plots_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
  estimatePlots_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
  fillTabs();
  tightColumn(this)->addWidget(splitter_);
  setFocusProxy(plot_);

  connect(&state, &ProfilingState::surveyChanged, this, &ProfilingPage::showSurvey);
  connect(&state, &ProfilingState::plotChanged, this, &ProfilingPage::showCurves);
  connect(&state, &ProfilingState::viewChanged, this,
          [this] { tabs_->setCurrentIndex(static_cast<int>(state_.view())); });
  connect(tabs_, &QTabWidget::currentChanged, this,
          [this](int index) { state_.setView(static_cast<ProfilingView>(index)); });
  connect(chooser_, &ColumnChooser::chosen, this, &ProfilingPage::columnsChosen);
}

QWidget* ProfilingPage::makePlots() {
  auto* box = new QWidget;
  QVBoxLayout* column = tightColumn(box);
  column->addWidget(heading_);
  column->addWidget(new PlotBar(state_));
  column->addWidget(plot_, 5);
  auto* strip = new ErrorStrip(state_);
  column->addWidget(strip, 1);
  connect(&state_, &ProfilingState::plotChanged, box,
          [column, strip] { column->setStretchFactor(strip, strip->showsRatios() ? 2 : 1); });
  return box;
}

QWidget* ProfilingPage::besideAnswer(QWidget* form, QWidget* answer, int share) const {
  auto* scrolled = new QScrollArea;
  scrolled->setFrameShape(QFrame::NoFrame);
  scrolled->setFocusPolicy(Qt::NoFocus);
  scrolled->setWidgetResizable(true);
  scrolled->setWidget(form);
  scrolled->setMinimumWidth(20 * fontMetrics().height());
  return splitterOf(Qt::Horizontal, scrolled, answer, {share, 10000 - share});
}

/// Adds the tabs in the order of ProfilingView.
void ProfilingPage::fillTabs() {
  queries_->addWidget(besideAnswer(shapeForm_, new EstimatePane(state_), 4800));
  queries_->addWidget(besideAnswer(form_, answer_, 3800));
  auto* comparison = new ComparisonPane(state_);
  connect(comparison, &ComparisonPane::otherRequested, this, &ProfilingPage::otherRequested);

  tabs_->setObjectName("profiling-views");
  tabs_->tabBar()->setAccessibleName(tr("Views"));
  tabs_->addTab(new RowsPane(state_), tr("Rows"));
  tabs_->addTab(queries_, tr("Query"));
  tabs_->addTab(new AccuracyPane(state_), tr("Accuracy"));
  tabs_->addTab(comparison, tr("Compare"));
  tabs_->addTab(mapping_, tr("Mapping"));
}

const Plot& ProfilingPage::plot() const {
  return state_.showsEstimates() ? estimatePlots_->plotInFocus() : *plot_;
}

QString ProfilingPage::plotTitle() const {
  if (state_.showsEstimates()) {
    return estimatePlots_->titleOfPlotInFocus();
  }
  QStringList parts{state_.sourceName(false), shown(state_.table().name), subtitle()};
  parts.removeAll(QString());
  return parts.join(" · ");
}

void ProfilingPage::setPlaceholder(const QString& text) {
  placeholder_ = text;
  showCurves();
}

void ProfilingPage::showNextView() {
  int next = tabs_->currentIndex();
  do {
    next = (next + 1) % tabs_->count();
  } while (!tabs_->isTabVisible(next));
  tabs_->setCurrentIndex(next);
}

void ProfilingPage::showSurvey() {
  tabs_->setVisible(state_.survey() != nullptr);
  if (!state_.survey()) {
    return;
  }
  const profiling::Layout layout = state_.survey()->profile->layout;
  queries_->setCurrentIndex(state_.isDatabase() ? 1 : 0);
  for (int tab = 1; tab < tabs_->count(); ++tab) {
    const bool fits = tabs_->widget(tab) == mapping_ ? layout == profiling::Layout::Database
                                                     : layout != profiling::Layout::Unknown;
    if (!fits && tabs_->currentIndex() == tab) {
      tabs_->setCurrentIndex(0);
    }
    tabs_->setTabVisible(tab, fits);
  }
  const bool needsRoom =
      layout == profiling::Layout::Unknown || state_.survey()->profile->summary().curves > 0;
  if (std::exchange(hasRoomForPlots_, needsRoom) != needsRoom) {
    splitter_->setSizes(needsRoom ? QList{6200, 3800} : QList{1500, 8500});
    if (!needsRoom && state_.isDatabase() && state_.view() == ProfilingView::Rows) {
      tabs_->setCurrentWidget(mapping_);
    }
  }
  if (layout == profiling::Layout::Unknown) {
    chooser_->setSheet(*state_.table().sheet);
  }
}

void ProfilingPage::showCurves() {
  if (state_.survey() && state_.survey()->profile->layout == profiling::Layout::Unknown) {
    upper_->setCurrentWidget(chooser_);
  } else if (state_.showsEstimates()) {
    upper_->setCurrentWidget(estimatePlots_);
  } else if (state_.drawn().empty()) {
    reason_->setText(reasonForNoCurves());
    upper_->setCurrentWidget(reason_);
  } else {
    heading_->setContent(shown(state_.table().name), subtitle(), {});
    upper_->setCurrentWidget(plots_);
  }
}

QString ProfilingPage::subtitle() const {
  const std::vector<int64_t>& curves = state_.place().curves;
  if (curves.empty()) {
    return {};
  }
  std::vector<size_t> shared = state_.table().tellingKeys;
  std::erase_if(shared, [differing = keysThatDiffer(state_.table(), curves)](size_t key) {
    return std::ranges::count(differing, key) > 0;
  });
  QStringList parts{labelByKeys(state_.table(), curves.front(), shared)};
  const QString all = shown(counted(std::ssize(curves), "curve"));
  if (state_.drawnCurves().size() < curves.size()) {
    parts << tr("%1 of %2 are drawn; choose fewer to see each")
                 .arg(state_.drawnCurves().size())
                 .arg(all);
  } else if (curves.size() > 1) {
    parts << all;
  }
  parts.removeAll(QString());
  return parts.join(" · ");
}

QString ProfilingPage::reasonForNoCurves() const {
  if (!state_.survey()) {
    return placeholder_;
  }
  if (!state_.hasTable()) {
    return tr("There is no CSV file beside op_mapping.yaml.");
  }
  if (state_.isFilteredOut()) {
    return tr("No curve passes the filter.");
  }
  const profiling::Table& table = state_.table();
  if (!table.isUsable()) {
    return shown(table.name + (state_.isDatabase() ? ".csv " : " ") + table.defectText + ".") +
           (table.defect == profiling::Defect::LfsPointer ? tr("\nRun git lfs pull, and reload.")
                                                          : "");
  }
  return table.curves.empty() ? tr("No row of %1 is on a curve.").arg(shown(table.name))
                              : tr("This row is on no curve.");
}

}  // namespace batchscope::widgets
