#include "widgets/tensors/tensor_tree_view.h"

#include <algorithm>

#include <QHeaderView>
#include <QScopedValueRollback>
#include <QSortFilterProxyModel>

namespace batchscope::widgets {

namespace {

/// Elides names in the middle, since long ones most often differ at their ends.
class NameDelegate final : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

 protected:
  void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override {
    QStyledItemDelegate::initStyleOption(option, index);
    option->textElideMode = Qt::ElideMiddle;
  }
};

}  // namespace

TensorTreeView::TensorTreeView(TensorTreeModel& model, QWidget* parent)
    : QTreeView(parent), model_(model), filter_(new QSortFilterProxyModel(this)) {
  filter_->setSourceModel(&model);
  filter_->setFilterRole(TensorTreeModel::fullNameRole);
  filter_->setFilterCaseSensitivity(Qt::CaseInsensitive);
  filter_->setRecursiveFilteringEnabled(true);
  filter_->setDynamicSortFilter(false);

  setObjectName("tensor-tree");
  setAccessibleName(tr("Tensors and their summaries"));
  setModel(filter_);
  setUniformRowHeights(true);
  setAllColumnsShowFocus(true);
  setItemDelegateForColumn(TensorTreeModel::NameColumn, new NameDelegate(this));
  setItemDelegateForColumn(TensorTreeModel::HistogramColumn, new HistogramDelegate(model, this));
  header()->setResizeContentsPrecision(200);

  connect(filter_, &QAbstractItemModel::modelReset, this, &TensorTreeView::fitToContent);
  connect(selectionModel(), &QItemSelectionModel::currentRowChanged, this,
          [this](const QModelIndex& index) {
            if (!filtering_) {
              current_ = index.data(TensorTreeModel::itemRole).toInt();
              Q_EMIT itemChosen();
            }
          });
  connect(&model, &QAbstractItemModel::modelAboutToBeReset, this, [this] { current_ = 0; });
}

bool TensorTreeView::showsItem(int item) const {
  return filter_->mapFromSource(model_.indexOf(item)).isValid();
}

void TensorTreeView::chooseItem(int item) {
  const QModelIndex index = filter_->mapFromSource(model_.indexOf(item));
  setCurrentIndex(index);
  scrollTo(index);
}

void TensorTreeView::filterByName(const QString& text) {
  const QScopedValueRollback guard(filtering_, true);
  filter_->setFilterFixedString(text);
  fitToContent();
  chooseItem(current_);
}

void TensorTreeView::fitToContent() {
  constexpr size_t mostToExpand = 5000;
  const std::vector<TensorItem>& items = model_.items();
  if (items.size() <= mostToExpand) {
    expandAll();
  }
  const int line = fontMetrics().height();
  setColumnHidden(
      TensorTreeModel::VerdictColumn,
      std::ranges::all_of(items, [](const TensorItem& item) { return item.verdict.empty(); }));
  for (const int column :
       {TensorTreeModel::NameColumn, TensorTreeModel::TypeColumn, TensorTreeModel::VerdictColumn}) {
    setColumnWidth(column, std::clamp(sizeHintForColumn(column) + line, 6 * line, 20 * line));
  }
  setColumnWidth(TensorTreeModel::HistogramColumn, tensors::histogramBins + line);
}

}  // namespace batchscope::widgets
