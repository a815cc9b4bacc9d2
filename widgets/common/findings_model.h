#pragma once

#include <cstdint>
#include <vector>

#include <QAbstractTableModel>

#include "engine/report/finding.h"

namespace batchscope::widgets {

class FindingsModel : public QAbstractTableModel {
  Q_OBJECT

 public:
  enum Column : uint8_t { RuleColumn, CountColumn, MessageColumn, ColumnCount };

  static constexpr int sortRole = Qt::UserRole;

  using QAbstractTableModel::QAbstractTableModel;

  void setFindings(std::vector<Finding> findings);

  const Finding& finding(int row) const { return findings_.at(row); }

  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  std::vector<Finding> findings_;
};

}  // namespace batchscope::widgets
