#include "widgets/positions/segments_model.h"

#include <QColor>

#include "engine/core/text.h"
#include "engine/positions/walk.h"
#include "widgets/common/axis_layout.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/severity_icon.h"
#include "widgets/positions/positions_state.h"

namespace batchscope::widgets {
namespace {

enum SegmentColumn : uint8_t {
  IndexColumn,
  OwnerColumn,
  KindColumn,
  TokensColumn,
  FirstColumn,
  LastColumn
};

}  // namespace

SegmentsModel::SegmentsModel(QObject* parent)
    : SortedTableModel({{tr("No.")},
                        {tr("Seq.")},
                        {tr("Kind"), false},
                        {tr("Tokens")},
                        {tr("First"), false},
                        {tr("Last"), false}},
                       parent) {}

void SegmentsModel::setView(std::shared_ptr<const positions::PositionsView> view) {
  beginResetModel();
  view_ = std::move(view);
  setItemCount(view_ ? std::ssize(view_->prompt.segments) : 0);
  endResetModel();
}

double SegmentsModel::sortKeyOf(int64_t segment, int column) const {
  const positions::Segment& each = view_->prompt.segments[segment];
  switch (column) {
    case OwnerColumn:
      return static_cast<double>(each.sequence);
    case KindColumn:
      return static_cast<double>(each.kind);
    case TokensColumn:
      return static_cast<double>(each.tokens.size());
    case FirstColumn:
      return view_->shown.positions[each.tokens.begin].t;
    case LastColumn:
      return view_->shown.positions[each.tokens.end - 1].t;
    default:
      return static_cast<double>(segment);
  }
}

QString SegmentsModel::textOf(int64_t segment, int column) const {
  const positions::Segment& each = view_->prompt.segments[segment];
  if (column == KindColumn) {
    return shown(captionOf(each));
  }
  if (column == FirstColumn || column == LastColumn) {
    const positions::Position& at =
        view_->shown.positions[column == FirstColumn ? each.tokens.begin : each.tokens.end - 1];
    return shown(positionText(at)).mid(1).chopped(1);
  }
  return shown(grouped(static_cast<int64_t>(sortKeyOf(segment, column))));
}

QVariant SegmentsModel::decorationOf(int64_t segment, int column) const {
  const positions::Segment& each = view_->prompt.segments[segment];
  if (column != KindColumn) {
    return {};
  }
  return anyWithin(view_->differing, each.tokens) ? QVariant(severityIcon(Severity::Error))
                                                  : QVariant(colourOf(each));
}

}  // namespace batchscope::widgets
