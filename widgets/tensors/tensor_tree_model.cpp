#include "widgets/tensors/tensor_tree_model.h"

#include "engine/core/names.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/severity_icon.h"
#include "widgets/common/theme.h"
#include "widgets/tensors/histogram.h"

namespace batchscope::widgets {
namespace {

std::string itemText(const TensorItem& item, int column) {
  switch (column) {
    case TensorTreeModel::NameColumn:
      return item.label;
    case TensorTreeModel::TypeColumn:
      return item.tensor() != nullptr ? item.tensor()->typeText() : "";
    case TensorTreeModel::VerdictColumn:
      return item.verdict;
    case TensorTreeModel::SummaryColumn:
      return item.statistics ? item.statistics->text() : item.remark;
    default:
      return {};
  }
}

QColor itemInk(const TensorItem& item, int column) {
  const bool alarming = column == TensorTreeModel::VerdictColumn
                            ? item.differs
                            : column == TensorTreeModel::SummaryColumn && item.statistics &&
                                  item.statistics->moments.nonFinite() > 0;
  if (alarming) {
    return theme().errorText;
  }
  return column == TensorTreeModel::NameColumn ? theme().text : theme().mutedText;
}

}  // namespace

const Tensor* TensorItem::tensor() const {
  if (a) {
    return &*a;
  }
  return b ? &*b : nullptr;
}

void TensorTreeModel::setContent(const Dump* dump, const Dump* other,
                                 const tensors::DumpDiff* diff) {
  constexpr size_t longestRemark = 200;
  beginResetModel();
  items_.assign(1, {});
  itemOfName_.clear();
  if (dump != nullptr) {
    for (const Entry& entry : dump->entries) {
      TensorItem& item = items_[itemFor(entry.name)];
      if (const Tensor* tensor = entry.tensor()) {
        item.a = *tensor;
      } else if (const Attribute* attribute = entry.attribute()) {
        item.remark = "= " + attributeText(*attribute).substr(0, longestRemark);
      } else {
        item.remark = "skipped: " + entry.skipped()->reason;
      }
    }
    for (const RecordEntry& record : dump->records) {
      if (!record.name.empty()) {
        items_[itemFor(record.name)].remark = record.className;
      }
    }
  }
  if (other != nullptr && diff != nullptr) {
    addComparison(*other, *diff);
  }
  endResetModel();
}

void TensorTreeModel::addComparison(const Dump& other, const tensors::DumpDiff& diff) {
  for (const tensors::TensorDiff& pair : diff.tensors) {
    const int item = itemFor(pair.name);
    items_[item].b = pair.b;
    items_[item].diff = std::make_shared<const tensors::TensorDiff>(pair);
    items_[item].verdict = pair.text();
    if (pair.status != tensors::DiffStatus::Equal) {
      markDifferent(item, pair.text());
    }
  }
  for (const auto& [list, verdict] : {std::pair{&diff.onlyInA, "only in A"},
                                      {&diff.onlyInB, "only in B"},
                                      {&diff.attributes, "differs"},
                                      {&diff.notCompared, "not compared"}}) {
    for (const std::string& name : *list) {
      markDifferent(itemFor(name), verdict);
    }
  }
  for (const auto& [name, tensor] : other.tensors()) {
    if (const std::optional<int> item = itemNamed(name); item && !items_[*item].a) {
      items_[*item].b = tensor;
    }
  }
}

void TensorTreeModel::markDifferent(int item, std::string verdict) {
  items_[item].verdict = std::move(verdict);
  for (; item > 0; item = items_[item].parent) {
    items_[item].differs = true;
  }
}

int TensorTreeModel::itemFor(const std::string& name) {
  constexpr int64_t mostLevels = 24;
  if (const std::optional<int> known = itemNamed(name)) {
    return *known;
  }
  const std::string group(names::partCount(name) <= mostLevels ? names::parentOf(name) : "");
  const int parent = group.empty() ? 0 : itemFor(group);
  const auto item = static_cast<int>(items_.size());
  items_.push_back({.name = name,
                    .label = name.substr(group.empty() ? 0 : group.size() + 1),
                    .parent = parent,
                    .row = static_cast<int>(items_[parent].children.size())});
  items_[parent].children.push_back(item);
  itemOfName_.emplace(name, item);
  return item;
}

void TensorTreeModel::setStatistics(int item, std::shared_ptr<const tensors::Statistics> statistics,
                                    std::string problem) {
  items_.at(item).statistics = std::move(statistics);
  items_.at(item).remark = std::move(problem);
  Q_EMIT dataChanged(indexOf(item, HistogramColumn), indexOf(item, SummaryColumn));
}

std::optional<int> TensorTreeModel::itemNamed(const std::string& name) const {
  const auto known = itemOfName_.find(name);
  return known == itemOfName_.end() ? std::nullopt : std::optional(known->second);
}

QModelIndex TensorTreeModel::indexOf(int item, int column) const {
  return item > 0 ? createIndex(items_.at(item).row, column, item) : QModelIndex();
}

QModelIndex TensorTreeModel::index(int row, int column, const QModelIndex& parent) const {
  return hasIndex(row, column, parent) ? indexOf(items_[parent.internalId()].children[row], column)
                                       : QModelIndex();
}

QModelIndex TensorTreeModel::parent(const QModelIndex& index) const {
  return indexOf(items_[index.internalId()].parent);
}

int TensorTreeModel::rowCount(const QModelIndex& parent) const {
  return parent.column() > 0 ? 0 : static_cast<int>(items_[parent.internalId()].children.size());
}

int TensorTreeModel::columnCount(const QModelIndex& /*parent*/) const {
  return ColumnCount;
}

QVariant TensorTreeModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) {
    return {};
  }
  const TensorItem& item = items_[index.internalId()];
  switch (role) {
    case Qt::DisplayRole:
      return shown(itemText(item, index.column()));
    case Qt::ToolTipRole:
      return plainToolTip(
          shown(index.column() == NameColumn ? item.name : itemText(item, index.column())));
    case Qt::ForegroundRole:
      return itemInk(item, index.column());
    case Qt::DecorationRole:
      return index.column() == VerdictColumn && item.differs ? severityIcon(Severity::Error)
                                                             : QVariant();
    case itemRole:
      return static_cast<int>(index.internalId());
    case fullNameRole:
      return shown(item.name);
    default:
      return {};
  }
}

QVariant TensorTreeModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal || role != Qt::DisplayRole) {
    return {};
  }
  return QStringList{tr("Name"), tr("Type"), tr("A against B"), tr("Values"), tr("Summary")}.value(
      section);
}

void HistogramDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                              const QModelIndex& index) const {
  QStyledItemDelegate::paint(painter, option, index);
  const auto& statistics =
      model_.items().at(index.data(TensorTreeModel::itemRole).toInt()).statistics;
  if (statistics && statistics->moments.least < statistics->moments.most) {
    const QRect area(option.rect.left() + 4, option.rect.top() + 3, tensors::histogramBins,
                     option.rect.height() - 7);
    painter->fillRect(area.left(), area.bottom() + 1, area.width(), 1, theme().border);
    paintHistogram(*painter, area, *statistics, theme().accent);
  }
}

}  // namespace batchscope::widgets
