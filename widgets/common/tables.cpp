#include "widgets/common/tables.h"

#include <QHeaderView>
#include <QTableView>

namespace batchscope::widgets {

QTableView* makeRowTable(QAbstractItemModel& model, const QString& name) {
  auto* table = new QTableView;
  table->setAccessibleName(name);
  table->setProperty("plain", true);
  table->setModel(&model);
  table->setSelectionBehavior(QAbstractItemView::SelectRows);
  table->setSelectionMode(QAbstractItemView::SingleSelection);
  table->setFrameShape(QFrame::NoFrame);
  table->setIconSize(QSize(1, 1) * table->fontMetrics().ascent());
  table->setShowGrid(false);
  table->setWordWrap(false);
  table->setTabKeyNavigation(false);

  const int line = table->fontMetrics().height();
  table->verticalHeader()->hide();
  table->verticalHeader()->setDefaultSectionSize(line + 6);
  QHeaderView& header = *table->horizontalHeader();
  header.setHighlightSections(false);
  header.setResizeContentsPrecision(50);
  stretchLastColumn(*table);
  table->setSortingEnabled(true);
  table->sortByColumn(0, Qt::AscendingOrder);
  // Qt would draw the sort arrow over a title that is aligned to the right, so the model puts an
  // arrow in the title instead.
  header.setSortIndicatorShown(false);
  return table;
}

void stretchLastColumn(QTableView& table) {
  QHeaderView& header = *table.horizontalHeader();
  header.setSectionResizeMode(QHeaderView::ResizeToContents);
  header.setSectionResizeMode(table.model()->columnCount() - 1, QHeaderView::Stretch);
}

}  // namespace batchscope::widgets
