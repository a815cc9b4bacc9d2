#include "widgets/common/list_table.h"

#include <QHeaderView>
#include <QScopedValueRollback>
#include <QTableView>

#include "widgets/common/layouts.h"
#include "widgets/common/natural_order.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/severity_icon.h"
#include "widgets/common/tables.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {

class ListTable::Model final : public SortedTableModel {
 public:
  Model(const std::vector<Column>& columns, QObject* parent) : SortedTableModel(columns, parent) {
    sortFirstColumnToo();
  }

  void setRows(std::vector<Row> rows) {
    beginResetModel();
    rows_ = std::move(rows);
    ranks_.assign(columnCount(), {});
    setItemCount(std::ssize(rows_));
    endResetModel();
  }

  void replaceColumns(std::vector<Column> columns) {
    beginResetModel();
    rows_.clear();
    setColumns(std::move(columns));
    setItemCount(0);
    endResetModel();
  }

  QVariant data(const QModelIndex& index, int role) const override {
    if (index.isValid() && role == Qt::ToolTipRole) {
      return plainToolTip(textOf(itemOfRow(index.row()), index.column()));
    }
    if (index.isValid() && role == Qt::FontRole &&
        rows_[itemOfRow(index.row())][index.column()].isBold) {
      QFont bold;
      bold.setWeight(QFont::DemiBold);
      return bold;
    }
    if (index.isValid() && role == Qt::ForegroundRole &&
        rows_[itemOfRow(index.row())][index.column()].isMuted) {
      return theme().mutedText;
    }
    return SortedTableModel::data(index, role);
  }

 protected:
  double sortKeyOf(int64_t item, int column) const override {
    if (const std::optional<double> number = rows_[item][column].number) {
      return *number;
    }
    if (ranks_[column].empty()) {
      std::vector<std::string> texts;
      texts.reserve(rows_.size());
      for (const Row& row : rows_) {
        texts.push_back(row[column].text.toStdString());
      }
      ranks_[column] = naturalRanks({texts.begin(), texts.end()});
    }
    return static_cast<double>(ranks_[column][item]);
  }

  QString textOf(int64_t item, int column) const override { return rows_[item][column].text; }

  QVariant decorationOf(int64_t item, int column) const override {
    const Entry& entry = rows_[item][column];
    if (entry.icon) {
      return severityIcon(*entry.icon);
    }
    return entry.hasTick ? cleanIcon() : QVariant();
  }

 private:
  std::vector<Row> rows_;
  mutable std::vector<std::vector<int64_t>> ranks_;
};

ListTable::ListTable(const QString& name, const std::vector<SortedTableModel::Column>& columns,
                     QWidget* parent)
    : QWidget(parent), model_(new Model(columns, this)), view_(makeRowTable(*model_, name)) {
  tightColumn(this)->addWidget(view_);
  view_->horizontalHeader()->setMaximumSectionSize(28 * fontMetrics().height());
  const auto choose = [this](const QModelIndex& index) {
    if (!isSelecting_ && index.isValid()) {
      Q_EMIT chosen(model_->itemOfRow(index.row()));
    }
  };
  connect(view_, &QTableView::clicked, this, choose);
  connect(view_, &QTableView::activated, this, choose);
  // This follows the selection and not the current row, which Qt also sets when the table merely
  // gets the focus.
  connect(view_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
          [choose](const QItemSelection& selected) { choose(selected.indexes().value(0)); });
}

void ListTable::setColumns(const std::vector<SortedTableModel::Column>& columns) {
  model_->replaceColumns(columns);
  stretchLastColumn(*view_);
}

void ListTable::setRows(std::vector<Row> rows) {
  model_->setRows(std::move(rows));
}

void ListTable::select(int64_t item) {
  const QScopedValueRollback guard(isSelecting_, true);
  if (const int row = model_->rowOfItem(item); row >= 0) {
    // The column stays, since a cell may mean more than its row.
    view_->setCurrentIndex(model_->index(row, std::max(view_->currentIndex().column(), 0)));
    view_->selectionModel()->select(
        view_->currentIndex(), QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
  } else {
    view_->clearSelection();
  }
}

}  // namespace batchscope::widgets
