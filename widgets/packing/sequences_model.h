#pragma once

#include <memory>
#include <vector>

#include <QAbstractTableModel>

#include "engine/packing/batch_view.h"

namespace batchscope::widgets {

/// A row for each sequence. It sorts by itself, since a proxy is too slow for a million rows.
class SequencesModel : public QAbstractTableModel {
  Q_OBJECT

 public:
  enum Column : uint8_t {
    SequenceColumn,
    RowColumn,
    LengthColumn,
    PaddingColumn,
    TrainedColumn,
    FindingsColumn,
    ColumnCount,
  };

  using QAbstractTableModel::QAbstractTableModel;

  void setView(std::shared_ptr<const packing::BatchView> view);

  int64_t spanOfRow(int row) const { return spans_.at(row); }

  /// -1 for a span that is only padding.
  int rowOfSpan(int64_t span) const;

  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
  void sort(int column, Qt::SortOrder order) override;

 private:
  int64_t numberAt(int64_t span, int column) const;
  std::vector<const Finding*> findingsIn(int64_t span) const;
  QString textAt(int64_t span, int column) const;
  void putInOrder();

  std::shared_ptr<const packing::BatchView> view_;
  std::vector<int64_t> spans_;
  int sortColumn_ = SequenceColumn;
  Qt::SortOrder sortOrder_ = Qt::AscendingOrder;
};

}  // namespace batchscope::widgets
