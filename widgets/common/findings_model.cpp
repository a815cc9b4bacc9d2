#include "widgets/common/findings_model.h"

#include "engine/core/text.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/severity_icon.h"

namespace batchscope::widgets {
namespace {

QString findingCell(const Finding& finding, int column) {
  switch (column) {
    case FindingsModel::RuleColumn:
      return shown(finding.rule->id);
    case FindingsModel::CountColumn:
      return shown(grouped(finding.count));
    default:
      return shown(finding.message);
  }
}

}  // namespace

void FindingsModel::setFindings(std::vector<Finding> findings) {
  beginResetModel();
  findings_ = std::move(findings);
  endResetModel();
}

int FindingsModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(findings_.size());
}

int FindingsModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : int{ColumnCount};
}

QVariant FindingsModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) {
    return {};
  }
  const Finding& found = finding(index.row());
  const bool isCount = index.column() == CountColumn;
  switch (role) {
    case Qt::DisplayRole:
      return findingCell(found, index.column());
    case sortRole:
      return isCount ? QVariant(qint64{found.count}) : findingCell(found, index.column());
    case Qt::DecorationRole:
      return index.column() == RuleColumn ? severityIcon(found.severity) : QVariant();
    case Qt::ToolTipRole:
      return plainToolTip(shown(found.message));
    case Qt::AccessibleDescriptionRole:
      return shown(nameOf(found.severity));
    default:
      return {};
  }
}

QVariant FindingsModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal || role != Qt::DisplayRole) {
    return {};
  }
  return QStringList{tr("Rule"), tr("Count"), tr("What was seen")}.value(section);
}

}  // namespace batchscope::widgets
