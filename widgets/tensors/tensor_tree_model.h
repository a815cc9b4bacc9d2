#pragma once

#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include <QAbstractItemModel>
#include <QStyledItemDelegate>

#include "engine/tensors/diff.h"
#include "engine/tensors/statistics.h"

namespace batchscope::widgets {

/// A name in one dump or in two, or a group of names.
struct TensorItem {
  std::string name;
  std::string label;  ///< This is the name without its group's prefix.
  int parent = -1;
  int row = 0;
  std::vector<int> children;

  std::optional<Tensor> a;
  std::optional<Tensor> b;
  std::string remark;  ///< This describes an entry that is not a tensor, or cannot be read.
  std::shared_ptr<const tensors::Statistics> statistics;
  std::shared_ptr<const tensors::TensorDiff> diff;
  std::string verdict;
  bool differs = false;

  /// Returns A's tensor, or else B's, or null if the item is not a tensor.
  const Tensor* tensor() const;
};

/// The names of a dump as a tree, with a summary of each, and how each compares with a second dump.
class TensorTreeModel : public QAbstractItemModel {
  Q_OBJECT

 public:
  enum Column : uint8_t {
    NameColumn,
    TypeColumn,
    VerdictColumn,
    HistogramColumn,
    SummaryColumn,
    ColumnCount
  };

  static constexpr int itemRole = Qt::UserRole;
  static constexpr int fullNameRole = Qt::UserRole + 1;

  using QAbstractItemModel::QAbstractItemModel;

  /// Any of the three arguments may be null.
  void setContent(const Dump* dump, const Dump* other, const tensors::DumpDiff* diff);
  void setStatistics(int item, std::shared_ptr<const tensors::Statistics> statistics,
                     std::string problem);

  /// Item 0 is the root.
  const std::vector<TensorItem>& items() const { return items_; }

  std::optional<int> itemNamed(const std::string& name) const;
  QModelIndex indexOf(int item, int column = 0) const;

  QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
  QModelIndex parent(const QModelIndex& index) const override;
  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  int itemFor(const std::string& name);
  void addComparison(const Dump& other, const tensors::DumpDiff& diff);
  void markDifferent(int item, std::string verdict);

  std::vector<TensorItem> items_{1};
  std::unordered_map<std::string, int> itemOfName_;
};

/// Draws the histogram column.
class HistogramDelegate : public QStyledItemDelegate {
 public:
  HistogramDelegate(const TensorTreeModel& model, QObject* parent)
      : QStyledItemDelegate(parent), model_(model) {}

  void paint(QPainter* painter, const QStyleOptionViewItem& option,
             const QModelIndex& index) const override;

 private:
  const TensorTreeModel& model_;
};

}  // namespace batchscope::widgets
