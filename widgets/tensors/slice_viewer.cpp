#include "widgets/tensors/slice_viewer.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QScopedValueRollback>
#include <QStackedWidget>
#include <QTableView>
#include <QVBoxLayout>
#include <fmt/format.h>

#include "engine/core/text.h"
#include "engine/tensors/diff.h"
#include "widgets/common/axis_canvas.h"
#include "widgets/common/layouts.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"
#include "widgets/common/view_heading.h"
#include "widgets/tensors/range_bar.h"
#include "widgets/tensors/values_model.h"

namespace batchscope::widgets {
namespace {

constexpr int64_t mostCellsToCopy = 1'000'000;

/// Returns a subscript as Python would write it, such as `[3, :, 10:20]`.
std::string subscriptOf(const tensors::SliceChoice& choice, const std::string& rows,
                        const std::string& columns) {
  std::vector<std::string> parts;
  for (int axis = 0; axis < std::ssize(choice.index); ++axis) {
    parts.push_back(std::to_string(choice.index[axis]));
    if (axis == choice.rowAxis || axis == choice.columnAxis) {
      parts.back() = axis == choice.rowAxis ? rows : columns;
    }
  }
  return parts.empty() ? "" : fmt::format("[{}]", fmt::join(parts, ", "));
}

std::string pythonRange(IndexRange range) {
  return range.size() == 1 ? std::to_string(range.begin)
                           : fmt::format("{}:{}", range.begin, range.end);
}

}  // namespace

SliceViewer::SliceViewer(QWidget* parent)
    : QWidget(parent),
      heading_(new ViewHeading),
      heatMap_(new HeatMapView(
          [this](int64_t row, int64_t column) { return cellDetails(row, column).text(); })),
      range_(new RangeBar),
      values_(new ValuesModel(this)),
      table_(new QTableView),
      pages_(new QStackedWidget) {
  table_->setAccessibleName(tr("Values"));
  table_->setProperty(takesMovesProperty, true);
  table_->setModel(values_);
  table_->setFrameShape(QFrame::NoFrame);
  table_->setSelectionMode(QAbstractItemView::ContiguousSelection);
  table_->horizontalHeader()->setDefaultSectionSize(
      fontMetrics().horizontalAdvance(QString(ValuesModel::widestFloat + 1, '0')));
  table_->setWordWrap(false);
  table_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() * 3 / 2);
  range_->setContentsMargins(gutterWidth(*this), 0, rightMarginWidth(*this), 8);
  pages_->addWidget(heatMap_);
  pages_->addWidget(table_);
  setFocusProxy(heatMap_);

  QVBoxLayout* layout = tightColumn(this);
  layout->addWidget(heading_);
  layout->addWidget(pages_, 1);
  layout->addWidget(range_);

  connect(range_, &RangeBar::scaleChanged, this, [this] {
    heatMap_->setColourScale(range_->scale());
    showHeading();
  });
  connect(heatMap_, &HeatMapView::selectionChanged, this, &SliceViewer::showSelectionInTable);
  connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
          &SliceViewer::takeSelectionFromTable);
}

void SliceViewer::setSlice(ShownSlice slice) {
  slice_ = std::move(slice);
  heatMap_->setTable(slice_.table);
  values_->setTable(slice_.table);
  range_->setStatistics(slice_.table ? slice_.table->statistics() : tensors::Statistics(),
                        slice_.isDifference);
  showAsTable(wantsTable_);
}

void SliceViewer::showAsTable(bool table) {
  wantsTable_ = table;
  // Without values the map is shown even if the table was asked for, since it says why there are
  // none.
  pages_->setCurrentIndex(table && heatMap_->hasValues() ? 1 : 0);
  range_->setVisible(!table && heatMap_->hasValues());
  setFocusProxy(pages_->currentWidget());
  showHeading();
  showSelectionInTable();
}

void SliceViewer::perform(Move move) {
  if (!heatMap_->hasValues()) {
    return;
  }
  if (move == Move::Copy) {
    copySelection();
  } else {
    heatMap_->perform(move);
  }
}

void SliceViewer::showHeading() {
  if (!slice_.table) {
    heading_->setContent({}, {}, {});
    return;
  }
  const tensors::Table& table = *slice_.table;
  const tensors::Moments& moments = table.statistics().moments;
  std::string subtitle = fmt::format("{} × {} · {}", grouped(table.rows()),
                                     grouped(table.columns()), table.statistics().text());
  if (table_->isVisible() && values_->page().size() < table.statistics().count) {
    subtitle = fmt::format("the page {}; Ctrl+L goes to any other index",
                           subscriptOf(slice_.choice, pythonRange(values_->page().rows),
                                       pythonRange(values_->page().columns)));
  } else if (moments.hasFinite() &&
             (moments.least < range_->scale().low || moments.most > range_->scale().high)) {
    subtitle = "colours are clipped · " + subtitle;
  }
  heading_->setContent(shown((slice_.side.empty() ? "" : slice_.side + ":  ") +
                             slice_.name.substr(0, 80) + subscriptOf(slice_.choice, ":", ":")),
                       shown(subtitle), [moments] {
                         std::vector<LegendEntry> legend;
                         if (moments.nans > 0) {
                           legend.push_back({"× NaN", theme().nonFinite});
                         }
                         if (moments.positiveInfinities > 0) {
                           legend.push_back({"+ Inf", theme().warning});
                         }
                         if (moments.negativeInfinities > 0) {
                           legend.push_back({"− Inf", theme().padding});
                         }
                         return legend;
                       });
}

Details SliceViewer::cellDetails(int64_t row, int64_t column) const {
  Details details{slice_.name +
                  subscriptOf(slice_.choice, std::to_string(row), std::to_string(column))};
  if (!slice_.a || !slice_.b) {
    details.add("Value", slice_.table->textAt(row, column));
    return details;
  }
  details.add("A", slice_.a->textAt(row, column));
  details.add("B", slice_.b->textAt(row, column));
  details.add("A − B",
              elementText(tensors::gapBetween(slice_.a->at(row, column), slice_.b->at(row, column)),
                          DType::Float64));
  return details;
}

Details SliceViewer::selectionDetails() const {
  const CellRange& cells = heatMap_->selection();
  if (cells.size() <= 1) {
    return cells.empty() ? Details() : cellDetails(cells.rows.begin, cells.columns.begin);
  }
  Details details{slice_.name +
                  subscriptOf(slice_.choice, pythonRange(cells.rows), pythonRange(cells.columns))};
  details.add("Values", grouped(cells.size()));
  details.add("Copy", cells.size() <= mostCellsToCopy ? "Ctrl+C" : "too many; export them as CSV");
  return details;
}

void SliceViewer::showSelectionInTable() {
  const CellRange& cells = heatMap_->selection();
  if (syncing_ || pages_->currentWidget() != table_) {
    return;
  }
  const QScopedValueRollback guard(syncing_, true);
  table_->clearSelection();
  if (!cells.empty()) {
    const QModelIndex first = values_->reach(cells.rows.begin, cells.columns.begin);
    const QModelIndex last =
        values_->reach(std::min(cells.rows.end, values_->page().rows.end) - 1,
                       std::min(cells.columns.end, values_->page().columns.end) - 1);
    table_->selectionModel()->setCurrentIndex(first, QItemSelectionModel::NoUpdate);
    table_->selectionModel()->select({first, last}, QItemSelectionModel::Select);
    table_->scrollTo(first);
    showHeading();
  }
}

void SliceViewer::takeSelectionFromTable() {
  if (syncing_) {
    return;
  }
  const QScopedValueRollback guard(syncing_, true);
  CellRange cells;
  if (const QItemSelection ranges = table_->selectionModel()->selection(); !ranges.isEmpty()) {
    const CellRange& page = values_->page();
    const QItemSelectionRange& range = ranges.back();
    cells = {{page.rows.begin + range.top(), page.rows.begin + range.bottom() + 1},
             {page.columns.begin + range.left(), page.columns.begin + range.right() + 1}};
  }
  heatMap_->select(cells);
}

void SliceViewer::copySelection() const {
  const CellRange& cells = heatMap_->selection();
  if (cells.empty() || cells.size() > mostCellsToCopy) {
    return;
  }
  std::string text;
  for (int64_t row = cells.rows.begin; row < cells.rows.end; ++row) {
    text += (text.empty() ? "" : "\n") + slice_.table->rowText(row, cells.columns, '\t');
  }
  QApplication::clipboard()->setText(QString::fromStdString(text));
}

}  // namespace batchscope::widgets
