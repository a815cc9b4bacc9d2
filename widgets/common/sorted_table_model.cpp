#include "widgets/common/sorted_table_model.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace batchscope::widgets {

SortedTableModel::SortedTableModel(std::vector<Column> columns, QObject* parent)
    : QAbstractTableModel(parent), columns_(std::move(columns)) {}

int SortedTableModel::rowOfItem(int64_t item) const {
  const auto found = std::ranges::find(order_, item);
  return found == order_.end() ? -1 : static_cast<int>(found - order_.begin());
}

int SortedTableModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(order_.size());
}

int SortedTableModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(columns_.size());
}

QVariant SortedTableModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) {
    return {};
  }
  switch (role) {
    case Qt::DisplayRole:
      return textOf(itemOfRow(index.row()), index.column());
    case Qt::DecorationRole:
      return decorationOf(itemOfRow(index.row()), index.column());
    case Qt::TextAlignmentRole:
      return alignmentOf(index.column());
    default:
      return {};
  }
}

QVariant SortedTableModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) {
    return {};
  }
  if (role == Qt::TextAlignmentRole) {
    return alignmentOf(section);
  }
  const QString arrow = sortOrder_ == Qt::AscendingOrder ? " ▴" : " ▾";
  return role == Qt::DisplayRole ? columns_[section].title + (section == sortColumn_ ? arrow : "")
                                 : QVariant();
}

void SortedTableModel::sort(int column, Qt::SortOrder order) {
  beginResetModel();
  sortColumn_ = std::max(column, 0);
  sortOrder_ = order;
  setItemCount(std::ssize(order_));
  endResetModel();
}

void SortedTableModel::setColumns(std::vector<Column> columns) {
  if (sortColumn_ >= std::ssize(columns) ||
      columns[sortColumn_].title != columns_[sortColumn_].title) {
    sortColumn_ = 0;
    sortOrder_ = Qt::AscendingOrder;
  }
  columns_ = std::move(columns);
}

void SortedTableModel::setItemCount(int64_t count) {
  order_.resize(count);
  std::iota(order_.begin(), order_.end(), 0);
  if (comesSorted_ && sortColumn_ == 0 && sortOrder_ == Qt::AscendingOrder) {
    return;
  }
  std::vector<double> keys(count);
  for (int64_t item = 0; item < count; ++item) {
    keys[item] = (sortOrder_ == Qt::AscendingOrder ? 1 : -1) * sortKeyOf(item, sortColumn_);
  }
  // A NaN would leave the keys without an order.
  std::ranges::replace_if(keys, [](double key) { return std::isnan(key); }, HUGE_VAL);
  std::ranges::stable_sort(order_, {}, [&keys](int64_t item) { return keys[item]; });
}

int SortedTableModel::alignmentOf(int column) const {
  const Qt::Alignment side = columns_[column].isNumeric ? Qt::AlignRight : Qt::AlignLeft;
  return static_cast<int>(side | Qt::AlignVCenter);
}

}  // namespace batchscope::widgets
