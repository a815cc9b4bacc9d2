#include "widgets/packing/sequences_model.h"

#include <algorithm>

#include "engine/core/names.h"
#include "engine/core/text.h"
#include "widgets/common/axis_layout.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/severity_icon.h"

namespace batchscope::widgets {
namespace {

enum SequenceColumn : uint8_t {
  NumberColumn,
  RowColumn,
  LengthColumn,
  PaddingColumn,
  TrainedColumn,
  FindingsColumn
};

}  // namespace

SequencesModel::SequencesModel(QObject* parent)
    : SortedTableModel({{tr("No.")},
                        {tr("Row")},
                        {tr("Length")},
                        {tr("Padding")},
                        {tr("Trained")},
                        {tr("Findings"), false}},
                       parent) {}

void SequencesModel::setView(std::shared_ptr<const packing::BatchView> view) {
  beginResetModel();
  view_ = std::move(view);
  setItemCount(view_ ? view_->figures.spanOfSequence.size() : 0);
  endResetModel();
}

double SequencesModel::sortKeyOf(int64_t sequence, int column) const {
  return static_cast<double>(numberOf(sequence, column));
}

QString SequencesModel::textOf(int64_t sequence, int column) const {
  if (column == FindingsColumn) {
    QStringList rules;
    for (const Finding* finding : findingsIn(sequence)) {
      rules << shown(names::lastPart(finding->rule->id));
    }
    return rules.join(", ");
  }
  return column == TrainedColumn && view_->labels.empty()
             ? "–"
             : shown(grouped(numberOf(sequence, column)));
}

QVariant SequencesModel::decorationOf(int64_t sequence, int column) const {
  const std::vector<const Finding*> found =
      column == FindingsColumn ? findingsIn(sequence) : std::vector<const Finding*>();
  return found.empty() ? QVariant()
                       : severityIcon(std::ranges::max(found, {}, &Finding::severity)->severity);
}

int64_t SequencesModel::numberOf(int64_t sequence, int column) const {
  const packing::Spans& spans = view_->spans;
  const int64_t span = spanOf(sequence);
  switch (column) {
    case RowColumn:
      return view_->packed ? span
                           : view_->dumped->values.firstRow + spans.offsets[span] / view_->rowWidth;
    case LengthColumn:
      return spans.lengths[span];
    case PaddingColumn:
      return spans.slotsOf(span).size() - spans.lengths[span];
    case TrainedColumn:
      return view_->figures.trained[span];
    case FindingsColumn:
      return view_->figures.offenders[span];
    default:
      return sequence;
  }
}

std::vector<const Finding*> SequencesModel::findingsIn(int64_t sequence) const {
  const IndexRange tokens = view_->tokensOfSlots(view_->spans.slotsOf(spanOf(sequence)));
  std::vector<const Finding*> found;
  for (const Finding& finding : view_->findings) {
    if (anyWithin(finding.offenders, tokens)) {
      found.push_back(&finding);
    }
  }
  return found;
}

}  // namespace batchscope::widgets
