#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include <QAbstractItemModel>

#include "engine/profiling/curves/survey.h"
#include "widgets/profiling/curve_filter.h"

namespace batchscope::widgets {

/// Lists the tables and their curves, which are nested by their keys so that no level is long.
class CurveTreeModel : public QAbstractItemModel {
  Q_OBJECT

 public:
  using QAbstractItemModel::QAbstractItemModel;

  void setContent(std::shared_ptr<const profiling::Survey> survey, const CurveFilter& filter);

  int64_t tableAt(const QModelIndex& index) const { return nodeAt(index).table; }

  /// Returns the curves at or below a node.
  const std::vector<int64_t>& curvesAt(const QModelIndex& index) const {
    return nodeAt(index).curves;
  }

  /// Returns the deepest node that has all these curves. It is invalid if the filter hides any.
  QModelIndex indexOf(int64_t table, std::span<const int64_t> curves) const;

  int64_t curveCount() const;

  QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
  QModelIndex parent(const QModelIndex& child) const override;
  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;

 private:
  struct Node {
    QString label;
    int64_t table = 0;
    std::vector<int64_t> curves;  ///< rising
    std::optional<Severity> worst;
    size_t parent = 0;
    int row = 0;
    std::vector<size_t> children;
  };

  const Node& nodeAt(const QModelIndex& index) const {
    return nodes_[index.isValid() ? index.internalId() : 0];
  }

  size_t addNode(size_t parent, Node node);
  void addBranches(size_t parent);

  std::shared_ptr<const profiling::Survey> survey_;
  std::vector<Node> nodes_{1};  ///< the first is the root
};

}  // namespace batchscope::widgets
