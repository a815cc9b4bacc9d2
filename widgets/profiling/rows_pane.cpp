#include "widgets/profiling/rows_pane.h"

#include <algorithm>

#include <QCheckBox>
#include <QHeaderView>
#include <QLabel>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QTableView>

#include "engine/core/text.h"
#include "widgets/common/layouts.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/tables.h"

namespace batchscope::widgets {

RowsPane::RowsPane(ProfilingState& state, QWidget* parent)
    : QWidget(parent),
      state_(state),
      model_(new RowsModel(this)),
      table_(makeRowTable(*model_, tr("Rows"))),
      allRows_(new QCheckBox(tr("All rows of the table"))),
      tally_(mutedLabel({})) {
  table_->setObjectName("profile-rows");
  table_->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
  table_->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
  table_->horizontalHeader()->setMaximumSectionSize(22 * fontMetrics().height());
  allRows_->setObjectName("all-rows");

  QHBoxLayout* row = controlRow(*this);
  row->addWidget(allRows_);
  row->addWidget(tally_, 1);
  QVBoxLayout* column = tightColumn(this);
  column->addLayout(row);
  column->addWidget(table_, 1);

  connect(allRows_, &QCheckBox::toggled, this, &RowsPane::showRows);
  connect(&state, &ProfilingState::curvesChanged, this, [this] {
    // The list must not jump under a click in it.
    if (!isSyncing_ || !allRows_->isChecked()) {
      showRows();
    }
  });
  connect(&state, &ProfilingState::rowChanged, this, &RowsPane::followRow);
  connect(model_, &RowsModel::modelReset, this, &RowsPane::followRow, Qt::QueuedConnection);
  connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
          [this](const QItemSelection& chosen) {
            if (!isSyncing_ && !chosen.isEmpty()) {
              const QScopedValueRollback guard(isSyncing_, true);
              state_.selectRow(state_.place().table, model_->sheetRowAt(chosen.front().top()));
            }
          });
}

bool RowsPane::listsAll() const {
  return allRows_->isChecked() || (state_.place().curves.empty() && !state_.isFilteredOut());
}

void RowsPane::showRows() {
  std::vector<int64_t> rows;
  int64_t inTable = 0;
  if (state_.hasTable()) {
    const std::vector<profiling::RowPlace>& places = state_.tableSurvey().rows;
    const bool isUnread = state_.table().columns.empty() || !state_.table().isUsable();
    for (int64_t row = 0; row < std::ssize(places); ++row) {
      if (places[row].role == profiling::RowRole::Elsewhere && !isUnread) {
        continue;
      }
      ++inTable;
      if (listsAll() || std::ranges::binary_search(state_.place().curves, places[row].curve)) {
        rows.push_back(row);
      }
    }
  }
  const QString all = shown(counted(inTable, "row"));
  tally_->setText(std::ssize(rows) == inTable
                      ? all
                      : tr("%1 of %2").arg(shown(grouped(std::ssize(rows))), all));
  model_->setContent(state_.survey(), state_.place().table, std::move(rows));
}

void RowsPane::followRow() {
  if (isSyncing_) {
    return;
  }
  const std::optional<int64_t> selected = state_.place().row;
  if (selected && model_->rowOfSheetRow(*selected) < 0) {
    allRows_->setChecked(true);
  }
  const QScopedValueRollback guard(isSyncing_, true);
  if (const int row = selected ? model_->rowOfSheetRow(*selected) : -1; row >= 0) {
    table_->selectRow(row);
    table_->scrollTo(model_->index(row, std::max(table_->columnAt(0), 0)));
  } else {
    table_->clearSelection();
  }
}

}  // namespace batchscope::widgets
