#pragma once

#include <memory>

#include <QAbstractTableModel>

#include "engine/tensors/slice.h"
#include "widgets/tensors/cell_range.h"

namespace batchscope::widgets {

/// A table's values, formatted as they are asked for. Qt's headers keep something for each row and
/// column, so of a huge table it holds one page.
class ValuesModel : public QAbstractTableModel {
  Q_OBJECT

 public:
  static constexpr int64_t pageLength = 100'000;
  static constexpr int widestFloat = 14;  ///< in characters

  using QAbstractTableModel::QAbstractTableModel;

  void setTable(std::shared_ptr<const tensors::Table> table);

  const CellRange& page() const { return page_; }

  /// Turns to a page that has the cell, if need be.
  QModelIndex reach(int64_t row, int64_t column);

  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  void turnTo(int64_t row, int64_t column);

  std::shared_ptr<const tensors::Table> table_;
  CellRange page_;
};

}  // namespace batchscope::widgets
