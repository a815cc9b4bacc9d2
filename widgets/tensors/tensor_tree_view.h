#pragma once

#include <QTreeView>

#include "widgets/tensors/tensor_tree_model.h"

class QSortFilterProxyModel;

namespace batchscope::widgets {

class TensorTreeView : public QTreeView {
  Q_OBJECT

 public:
  explicit TensorTreeView(TensorTreeModel& model, QWidget* parent = nullptr);

  /// Returns the current item, or 0 if there is none. An item stays current while the filter hides
  /// it.
  int currentItem() const { return current_; }

  bool showsItem(int item) const;
  void chooseItem(int item);
  void filterByName(const QString& text);

 Q_SIGNALS:
  void itemChosen();

 private:
  void fitToContent();

  TensorTreeModel& model_;
  QSortFilterProxyModel* filter_;
  int current_ = 0;
  bool filtering_ = false;
};

}  // namespace batchscope::widgets
