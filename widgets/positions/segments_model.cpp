#include "widgets/positions/segments_model.h"

#include <QColor>
#include <QIcon>
#include <QPainter>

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

/// Returns an icon with a stripe in the segment's colour, then its picture, and a sign if some of
/// its ids differ.
QIcon iconOfSegment(const QColor& colour, const QImage& picture, bool differs) {
  QPixmap icon(96, 56);
  icon.fill(Qt::transparent);
  QPainter painter(&icon);
  painter.setRenderHint(QPainter::SmoothPixmapTransform);
  painter.fillRect(0, 0, 12, icon.height(), colour);
  const QRect room = icon.rect().adjusted(18, 0, 0, 0);
  painter.drawImage(fittedInto(room, picture.size()), picture);
  if (differs) {
    severityIcon(Severity::Error)
        .paint(&painter, room.adjusted(picture.isNull() ? 0 : 30, 6, 0, -6), Qt::AlignLeft);
  }
  painter.end();
  return icon;
}

}  // namespace

SegmentsModel::SegmentsModel(const PositionsState& state, QObject* parent)
    : SortedTableModel({{tr("No.")},
                        {tr("Seq.")},
                        {tr("Kind"), false},
                        {tr("Tokens")},
                        {tr("First"), false},
                        {tr("Last"), false}},
                       parent),
      state_(state) {
  connect(&state.pictures(), &PictureStore::changed, this, [this] {
    if (rowCount() > 0) {
      Q_EMIT dataChanged(index(0, KindColumn), index(rowCount() - 1, KindColumn),
                         {Qt::DecorationRole});
    }
  });
}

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
  const std::optional<PictureKey> key =
      view_ == state_.view() ? state_.pictureOf(each) : std::nullopt;
  return iconOfSegment(colourOf(each), key ? state_.pictures().image(*key) : QImage(),
                       anyWithin(view_->differing, each.tokens));
}

}  // namespace batchscope::widgets
