#include "widgets/dataset/dataset_page.h"

#include <QBoxLayout>
#include <QLabel>
#include <QSplitter>
#include <QToolButton>

#include "engine/core/text.h"
#include "widgets/common/controls.h"
#include "widgets/common/fitted_combo_box.h"
#include "widgets/common/layouts.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/severity_icon.h"
#include "widgets/common/theme.h"
#include "widgets/common/view_heading.h"
#include "widgets/dataset/histogram_view.h"

namespace batchscope::widgets {

DatasetPage::DatasetPage(DatasetState& state, QWidget* parent)
    : QWidget(parent),
      state_(state),
      heading_(new ViewHeading),
      splits_(new FittedComboBox),
      stop_(toolButton("stop-scan", tr("Stop"), tr("Stop reading the dataset"))),
      plot_(new RowsPlot(state)),
      listed_(mutedLabel({})),
      search_(new SearchBar(tr("Find text in the rows"))),
      table_(new RowsTable(state)) {
  const int line = fontMetrics().height();
  splits_->setObjectName("split");
  splits_->setAccessibleName(tr("Split"));
  listed_->setObjectName("listed");

  auto* head = new QHBoxLayout;
  head->setContentsMargins(0, 4, line, 0);
  head->setSpacing(line / 2);
  head->addWidget(heading_, 1);
  head->addWidget(stop_);
  head->addWidget(splits_);
  auto* histograms = new QHBoxLayout;
  histograms->addWidget(new HistogramView(state, HistogramView::Measure::Length));
  histograms->addWidget(new HistogramView(state, HistogramView::Measure::Share));
  auto* upper = new QWidget;
  QVBoxLayout* column = tightColumn(upper);
  column->addLayout(head);
  column->addWidget(plot_, 3);
  column->addLayout(histograms, 2);

  QHBoxLayout* tableHead = controlRow(*this);
  tableHead->addWidget(listed_, 1);
  tableHead->addWidget(search_);
  tableHead->addSpacing(line);
  tightColumn(this)->addWidget(
      splitterOf(Qt::Vertical, upper, paneOf(tableHead, table_), {6500, 3500}));
  setFocusProxy(plot_);

  connect(splits_, &QComboBox::activated, this, &DatasetPage::splitChosen);
  connect(stop_, &QToolButton::clicked, this, &DatasetPage::stopRequested);
  showSplits({}, 0);
  showStatus({}, false);
}

void DatasetPage::showSplits(const std::vector<SharedPicture>& splits, int current) {
  // The items are changed in place, so that an open list stays open while a scan goes on.
  while (splits_->count() > std::ssize(splits)) {
    splits_->removeItem(splits_->count() - 1);
  }
  for (int index = 0; index < std::ssize(splits); ++index) {
    if (index == splits_->count()) {
      splits_->addItem({});
    }
    const BatchReport& report = splits[index]->scan.report;
    const std::optional<Severity> worst = worstOf(report.findings);
    const QIcon calm = report.coverage().isWhole() ? cleanIcon() : unjudgedIcon();
    splits_->setItemText(index, shown(report.name));
    splits_->setItemIcon(index, worst ? severityIcon(*worst) : calm);
  }
  splits_->setCurrentIndex(current);
  splits_->updateGeometry();
  splits_->setVisible(!splits.empty() && !splits.front()->scan.report.name.empty());
}

void DatasetPage::showStatus(const QString& status, bool isScanning) {
  stop_->setVisible(isScanning);
  heading_->setContent(
      tr("Along the rows"),
      status.isEmpty() && state_.picture() ? tr("click to open a row, drag to zoom") : status, [] {
        return std::vector<LegendEntry>{
            {tr("mean"), theme().textToken},
            {tr("longest"), mixed(theme().textToken, theme().track, 0.35)}};
      });
}

void DatasetPage::showRows(SharedPicture picture, ListedRows rows, bool keepsPlace) {
  QString text;
  if (picture && rows) {
    const int64_t count = std::ssize(*rows);
    const QString all = shown(counted(picture->summary->rows, "row"));
    text = count == picture->summary->rows ? all : tr("%1 of %2").arg(shown(grouped(count)), all);
    if (count > RowsTable::mostListed) {
      text += tr(", of which the first %1 are listed").arg(shown(grouped(RowsTable::mostListed)));
    }
  }
  listed_->setText(text);
  table_->setRows(std::move(picture), std::move(rows), keepsPlace);
}

}  // namespace batchscope::widgets
