#include "widgets/chat/turn_lane.h"

#include <QObject>

#include "engine/chat/summary.h"
#include "engine/core/text.h"
#include "widgets/chat/role_styles.h"
#include "widgets/common/painting.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {
namespace {

using chat::Part;
using chat::Tag;

/// What a role says is in its full tint, its thinking is paler, and the markers are palest.
QColor fillOf(Tag tag) {
  if (tag.role == chat::Role::None) {
    return theme().track;
  }
  if (tag.part == Part::Body || tag.part == Part::Call) {
    return mixed(colourOf(tag.role), theme().canvas, 0.55);
  }
  return mixed(colourOf(tag.role), theme().canvas, tag.part == Part::Thinking ? 0.38 : 0.22);
}

/// Returns the captions to try, from the longest to the shortest.
QStringList captionsOf(Tag tag) {
  const QString role = titleOf(tag.role);
  if (tag.part == Part::Body) {
    return {role, role.left(1)};
  }
  const QString part = shown(nameOf(tag.part));
  return tag.part == Part::Between ? QStringList() : QStringList{role + " · " + part, part};
}

void paintRun(const LaneFrame& frame, const QRect& rect, Tag tag) {
  frame.painter.fillRect(rect, fillOf(tag));
  if (tag.role == chat::Role::None || rect.width() < frame.painter.fontMetrics().height()) {
    return;
  }
  for (const QString& caption : captionsOf(tag)) {
    if (paintTextIfFits(frame.painter, rect, caption, theme().text)) {
      break;
    }
  }
}

void paintTurns(const LaneFrame& frame, const packing::ShownTurns& turns) {
  const auto tagOf = [&turns](const Cell& cell) {
    return turns.tags[cell.range.begin + cell.range.size() / 2];
  };
  for (size_t first = 0; first < frame.cells.size();) {
    const Tag tag = tagOf(frame.cells[first]);
    QRect rect;
    for (; first < frame.cells.size() && tagOf(frame.cells[first]) == tag; ++first) {
      rect |= rectOf(frame.cells[first], frame.rect);
    }
    paintRun(frame, rect & frame.rect, tag);
  }

  // Where several turns share a pixel, a pattern says that zooming in reveals them.
  const QBrush folded = dotted(colourOf(chat::Role::Assistant), fillOf({chat::Role::User}));
  for (const SegmentCell& cell : frame.scale.segmentCells(turns.offsets, 1)) {
    const QRect rect =
        QRect(cell.left, frame.rect.top(), cell.right - cell.left, frame.rect.height()) &
        frame.rect;
    if (cell.segments.size() > 2 * int64_t{rect.width()}) {
      frame.painter.fillRect(rect, folded);
      paintTextIfFits(frame.painter, rect, shown(counted(cell.segments.size(), "turn")),
                      theme().text);
    } else if (cell.segments.size() == 1 && rect.width() >= leastChipWidth) {
      frame.painter.fillRect(cell.right - 1, rect.top(), 1, rect.height(), theme().canvas);
    }
  }
}

}  // namespace

Lane turnLane(const packing::ShownTurns& turns) {
  return {.title = QObject::tr("turn"),
          .lines = 1.3,
          .growth = 0.06,
          .paint = [&turns](const LaneFrame& frame) { paintTurns(frame, turns); }};
}

}  // namespace batchscope::widgets
