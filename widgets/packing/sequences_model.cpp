#include "widgets/packing/sequences_model.h"

#include <algorithm>

#include "engine/core/names.h"
#include "engine/core/text.h"
#include "widgets/common/axis_layout.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/severity_icon.h"

namespace batchscope::widgets {

namespace {

int alignmentOf(int column) {
  const Qt::Alignment side =
      column == SequencesModel::FindingsColumn ? Qt::AlignLeft : Qt::AlignRight;
  return static_cast<int>(side | Qt::AlignVCenter);
}

}  // namespace

void SequencesModel::setView(std::shared_ptr<const packing::BatchView> view) {
  beginResetModel();
  view_ = std::move(view);
  putInOrder();
  endResetModel();
}

int SequencesModel::rowOfSpan(int64_t span) const {
  const auto found = std::ranges::find(spans_, span);
  return found == spans_.end() ? -1 : static_cast<int>(found - spans_.begin());
}

int SequencesModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(spans_.size());
}

int SequencesModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : int{ColumnCount};
}

QVariant SequencesModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) {
    return {};
  }
  const int64_t span = spanOfRow(index.row());
  const bool isFindings = index.column() == FindingsColumn;
  if (role == Qt::DisplayRole) {
    return textAt(span, index.column());
  }
  if (role == Qt::TextAlignmentRole) {
    return alignmentOf(index.column());
  }
  if (role == Qt::DecorationRole && isFindings) {
    if (const std::vector<const Finding*> found = findingsIn(span); !found.empty()) {
      return severityIcon(std::ranges::max(found, {}, &Finding::severity)->severity);
    }
  }
  return {};
}

QVariant SequencesModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (role == Qt::TextAlignmentRole) {
    return alignmentOf(section);
  }
  if (orientation != Qt::Horizontal || role != Qt::DisplayRole) {
    return {};
  }
  return QStringList{tr("No."),     tr("Row"),     tr("Length"),
                     tr("Padding"), tr("Trained"), tr("Findings")}
      .value(section);
}

void SequencesModel::sort(int column, Qt::SortOrder order) {
  beginResetModel();
  sortColumn_ = std::max(column, 0);
  sortOrder_ = order;
  putInOrder();
  endResetModel();
}

int64_t SequencesModel::numberAt(int64_t span, int column) const {
  const packing::Spans& spans = view_->spans;
  switch (column) {
    case RowColumn:
      return view_->packed ? span : spans.offsets[span] / view_->rowWidth;
    case LengthColumn:
      return spans.lengths[span];
    case PaddingColumn:
      return spans.slotsOf(span).size() - spans.lengths[span];
    case TrainedColumn:
      return view_->figures.trained[span];
    case FindingsColumn:
      return view_->figures.offenders[span];
    default:
      return spans.sequences[span];
  }
}

std::vector<const Finding*> SequencesModel::findingsIn(int64_t span) const {
  const IndexRange tokens = view_->tokensOfSlots(view_->spans.slotsOf(span));
  std::vector<const Finding*> found;
  for (const Finding& finding : view_->findings) {
    if (anyWithin(finding.offenders, tokens)) {
      found.push_back(&finding);
    }
  }
  return found;
}

QString SequencesModel::textAt(int64_t span, int column) const {
  if (column == FindingsColumn) {
    QStringList rules;
    for (const Finding* finding : findingsIn(span)) {
      rules << shown(names::lastPart(finding->rule->id));
    }
    return rules.join(", ");
  }
  return column == TrainedColumn && view_->labels.empty() ? "–"
                                                          : shown(grouped(numberAt(span, column)));
}

void SequencesModel::putInOrder() {
  spans_.clear();
  if (!view_) {
    return;
  }
  spans_.assign(view_->figures.spanOfSequence.begin(), view_->figures.spanOfSequence.end());
  if (sortColumn_ != SequenceColumn || sortOrder_ != Qt::AscendingOrder) {
    const int64_t sign = sortOrder_ == Qt::AscendingOrder ? 1 : -1;
    std::ranges::stable_sort(spans_, {},
                             [&](int64_t span) { return sign * numberAt(span, sortColumn_); });
  }
}

}  // namespace batchscope::widgets
