#pragma once

#include <vector>

#include <QAbstractTableModel>
#include <QStringList>

namespace batchscope::widgets {

/// A table of numbered items. It sorts by itself, since a proxy is too slow for a million rows.
class SortedTableModel : public QAbstractTableModel {
  Q_OBJECT

 public:
  struct Column {
    QString title;
    bool isNumeric = true;
  };

  SortedTableModel(std::vector<Column> columns, QObject* parent);

  int64_t itemOfRow(int row) const { return order_.at(row); }

  /// Returns -1 if there is no such item.
  int rowOfItem(int64_t item) const;

  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
  void sort(int column, Qt::SortOrder order) override;

 protected:
  /// Call it between beginResetModel and endResetModel.
  void setItemCount(int64_t count);

  /// Call it between beginResetModel and endResetModel, and before setItemCount. The sort order
  /// stays if its column does.
  void setColumns(std::vector<Column> columns);

  /// Call it if the items do not come in the order of the first column.
  void sortFirstColumnToo() { comesSorted_ = false; }

  virtual double sortKeyOf(int64_t item, int column) const = 0;
  virtual QString textOf(int64_t item, int column) const = 0;
  virtual QVariant decorationOf(int64_t item, int column) const = 0;

 private:
  int alignmentOf(int column) const;

  std::vector<Column> columns_;
  std::vector<int64_t> order_;
  int sortColumn_ = 0;
  bool comesSorted_ = true;
  Qt::SortOrder sortOrder_ = Qt::AscendingOrder;
};

}  // namespace batchscope::widgets
