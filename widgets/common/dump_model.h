#pragma once

#include <memory>

#include <QAbstractTableModel>

#include "engine/core/dump.h"

namespace batchscope::widgets {

/// The names in a dump, each with its dtype and shape, or its value. It reads no tensor data.
class DumpModel : public QAbstractTableModel {
  Q_OBJECT

 public:
  using QAbstractTableModel::QAbstractTableModel;

  void setDump(std::shared_ptr<const Dump> dump);

  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;

 private:
  std::shared_ptr<const Dump> dump_;
};

}  // namespace batchscope::widgets
