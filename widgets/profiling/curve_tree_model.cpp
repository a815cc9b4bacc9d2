#include "widgets/profiling/curve_tree_model.h"

#include <algorithm>

#include "engine/core/text.h"
#include "engine/profiling/rules/families.h"
#include "widgets/common/natural_order.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/severity_icon.h"
#include "widgets/common/theme.h"
#include "widgets/profiling/curve_labels.h"

namespace batchscope::widgets {
namespace {

std::optional<Severity> worstOnCurve(const profiling::TableSurvey& survey, int64_t curve) {
  using profiling::PointFault;
  for (int64_t place = 0; place < std::ssize(survey.table->curves[curve].set.points); ++place) {
    if ((survey.faultsOf(curve, place) & ~PointFault::WideGap) != 0) {
      return Severity::Warning;
    }
  }
  return std::nullopt;
}

std::optional<Severity> worstBesideCurves(const profiling::Table& table) {
  namespace rules = profiling::rules;
  if (!table.isUsable()) {
    return rules::ofDefect(table.defect).severity;
  }
  if (!table.badRows.empty()) {
    return rules::badRow.severity;
  }
  return table.unmeasuredRows.empty() ? std::nullopt : std::optional(rules::unmeasuredRow.severity);
}

}  // namespace

void CurveTreeModel::setContent(std::shared_ptr<const profiling::Survey> survey,
                                const CurveFilter& filter) {
  beginResetModel();
  survey_ = std::move(survey);
  nodes_.assign(1, {});
  for (int64_t number = 0; survey_ && number < std::ssize(survey_->tables); ++number) {
    const profiling::Table& table = *survey_->tables[number].table;
    if (auto curves = filter.curvesPassing(table)) {
      addBranches(
          addNode(0, {shown(table.name), number, std::move(*curves), worstBesideCurves(table)}));
    }
  }
  endResetModel();
}

size_t CurveTreeModel::addNode(size_t parent, Node node) {
  node.parent = parent;
  node.row = static_cast<int>(nodes_[parent].children.size());
  nodes_[parent].children.push_back(nodes_.size());
  nodes_.push_back(std::move(node));
  return nodes_.size() - 1;
}

void CurveTreeModel::addBranches(size_t parent) {
  const int64_t number = nodes_[parent].table;
  const profiling::TableSurvey& survey = survey_->tables[number];
  const profiling::Table& table = *survey.table;
  const std::vector<int64_t> curves = nodes_[parent].curves;
  const std::vector<size_t> keys = keysThatDiffer(table, curves);
  if (keys.empty()) {
    for (const int64_t curve : curves) {
      nodes_[parent].worst = std::max(nodes_[parent].worst, worstOnCurve(survey, curve));
    }
    return;
  }

  std::map<std::string_view, std::vector<int64_t>, decltype(&isNaturallyBefore)> groups(
      isNaturallyBefore);
  for (const int64_t curve : curves) {
    groups[table.curves[curve].key[keys.front()]].push_back(curve);
  }
  for (const auto& [value, group] : groups) {
    // Keys whose values follow from this one join its label, since each would make a level with one
    // entry.
    std::vector<size_t> settled = keys;
    std::erase_if(settled, [open = keysThatDiffer(table, group)](size_t key) {
      return std::ranges::count(open, key) > 0;
    });
    const QString label = labelByKeys(table, group.front(), settled);
    const size_t child = addNode(
        parent, {label.isEmpty() ? tr("no %1").arg(shown(table.keyNames[keys.front()])) : label,
                 number, group});
    addBranches(child);
    nodes_[parent].worst = std::max(nodes_[parent].worst, nodes_[child].worst);
  }
}

QModelIndex CurveTreeModel::indexOf(int64_t table, std::span<const int64_t> curves) const {
  const auto holdsAll = [&](size_t node) {
    return nodes_[node].table == table && std::ranges::all_of(curves, [&](int64_t curve) {
             return std::ranges::binary_search(nodes_[node].curves, curve);
           });
  };
  QModelIndex deepest;
  while (!deepest.isValid() || !curves.empty()) {
    const std::vector<size_t>& children = nodeAt(deepest).children;
    const auto child = std::ranges::find_if(children, holdsAll);
    if (child == children.end()) {
      break;
    }
    deepest = createIndex(nodes_[*child].row, 0, *child);
  }
  return deepest;
}

int64_t CurveTreeModel::curveCount() const {
  int64_t count = 0;
  for (const size_t table : nodes_.front().children) {
    count += std::ssize(nodes_[table].curves);
  }
  return count;
}

QModelIndex CurveTreeModel::index(int row, int column, const QModelIndex& parent) const {
  return hasIndex(row, column, parent) ? createIndex(row, column, nodeAt(parent).children[row])
                                       : QModelIndex();
}

QModelIndex CurveTreeModel::parent(const QModelIndex& child) const {
  const size_t above = nodeAt(child).parent;
  return above == 0 ? QModelIndex() : createIndex(nodes_[above].row, 0, above);
}

int CurveTreeModel::rowCount(const QModelIndex& parent) const {
  return parent.column() > 0 ? 0 : static_cast<int>(nodeAt(parent).children.size());
}

int CurveTreeModel::columnCount(const QModelIndex& /*parent*/) const {
  return 2;
}

QVariant CurveTreeModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) {
    return {};
  }
  const Node& node = nodeAt(index);
  const bool isCount = index.column() == 1;
  const QString count = node.children.empty() ? "" : shown(grouped(std::ssize(node.curves)));
  switch (role) {
    case Qt::DisplayRole:
      return isCount ? count : node.label;
    case Qt::ToolTipRole:
      return plainToolTip(node.label + "\n" + shown(counted(std::ssize(node.curves), "curve")));
    case Qt::DecorationRole:
      return isCount && node.worst ? severityIcon(*node.worst) : QVariant();
    case Qt::ForegroundRole:
      return isCount || node.curves.empty() ? theme().mutedText : QVariant();
    case Qt::TextAlignmentRole:
      return static_cast<int>((isCount ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
    default:
      return {};
  }
}

}  // namespace batchscope::widgets
