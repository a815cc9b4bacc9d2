#include <algorithm>

#include <QObject>
#include <fmt/core.h>

#include "engine/core/cp_split.h"
#include "engine/core/names.h"
#include "engine/core/text.h"
#include "widgets/common/painting.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"
#include "widgets/packing/lanes.h"
#include "widgets/pixels/thumbnails.h"

namespace batchscope::widgets {
namespace {

using packing::BatchView;
using packing::Spans;

constexpr int leastSequenceWidth = 4;

/// Offsets count from the start of their row.
void paintOffsets(const LaneFrame& frame, const Spans& spans, int64_t rowWidth) {
  QPainter& painter = frame.painter;
  const QRect& lane = frame.rect;

  const bool hasRows = rowWidth < frame.scale.length;

  // Both ends always name an offset, with an arrow if it is out of sight.
  const IndexRange shownSlots = frame.scale.visible();
  const int64_t closing = spans.around(shownSlots.end - 1).end;
  const bool closesInSight = closing == shownSlots.end;
  const int closingX = std::min(frame.scale.xOf(closing), lane.right());
  const QString closingText =
      QString::number((closing - 1) % rowWidth + 1) + (closesInSight ? "" : " →");
  if (closesInSight) {
    painter.fillRect(closingX, lane.top(), 1, lane.height(), theme().text);
  }
  paintTextIfFits(painter, QRect(lane.topLeft(), QPoint(closingX - 4, lane.bottom())), closingText,
                  closesInSight ? theme().text : theme().mutedText, Qt::AlignRight | Qt::AlignTop);
  const int textEnd = closingX - painter.fontMetrics().horizontalAdvance(closingText) - 12;

  int freeFrom = lane.left();
  for (const SegmentCell& cell : frame.scale.segmentCells(spans.offsets, leastSequenceWidth)) {
    const int64_t offset = spans.offsets[cell.segments.begin];
    const QString text = hasRows && offset % rowWidth == 0
                             ? QObject::tr("row %1").arg(offset / rowWidth)
                             : QString::number(offset % rowWidth);
    if (cell.left < lane.left()) {
      paintTextIfFits(
          painter, QRect(lane.topLeft(), QPoint(std::min(cell.right - 6, textEnd), lane.bottom())),
          "← " + text, theme().mutedText, Qt::AlignLeft | Qt::AlignTop);
      continue;
    }
    const bool labelled =
        cell.left >= freeFrom &&
        paintTextIfFits(painter,
                        QRect(QPoint(cell.left + 4, lane.top()), QPoint(textEnd, lane.bottom())),
                        text, theme().text, Qt::AlignLeft | Qt::AlignTop);
    const int height = labelled ? lane.height() : lane.height() / 5;
    painter.fillRect(cell.left, lane.bottom() + 1 - height, 1, height,
                     labelled ? theme().text : theme().mutedText);
    if (labelled) {
      freeFrom = cell.left + painter.fontMetrics().horizontalAdvance(text) + 10;
    }
  }
}

/// Returns the captions to try, from the longest to the shortest.
QStringList sequenceCaptions(const BatchView& view, int64_t span) {
  const int64_t sequence = view.spans.sequences[span];
  const int64_t length = view.spans.lengths[span];
  const IndexRange slots = view.spans.slotsOf(span);
  if (sequence == Spans::noSequence) {
    return {shown(grouped(slots.size()) + " padding"), QObject::tr("pad")};
  }
  const int64_t padding = slots.size() - length;
  const std::string added = padding > 0 ? fmt::format(" + {} padding", grouped(padding)) : "";
  const std::string row = view.dumped && view.rowWidth < view.slotCount()
                              ? fmt::format("row {} · ", slots.begin / view.rowWidth)
                              : "";
  return {
      shown(fmt::format("{}sequence {} · {}{}", row, sequence, counted(length, "token"), added)),
      shown(fmt::format("{} · {}", sequence, counted(length, "token"))), QString::number(sequence)};
}

void paintSequences(const LaneFrame& frame, const BatchView& view) {
  const Spans& spans = view.spans;
  const Theme& colours = theme();
  const QColor even = mixed(colours.mutedText, colours.canvas, 0.2);
  const QColor odd = mixed(colours.mutedText, colours.canvas, 0.36);
  // The pattern says that zooming in reveals more.
  const QBrush folded = dotted(mixed(colours.mutedText, colours.canvas, 0.7), even);

  for (const SegmentCell& cell : frame.scale.segmentCells(spans.offsets, leastSequenceWidth)) {
    const int64_t sequence = spans.sequences[cell.segments.begin];
    const bool single = cell.segments.size() == 1;
    const QRect rect = QRect(cell.left, frame.rect.top(), std::max(1, cell.right - cell.left - 1),
                             frame.rect.height()) &
                       frame.rect;
    const QColor& own = sequence % 2 == 0 ? even : odd;
    const QBrush fill(sequence == Spans::noSequence ? colours.track : own);
    frame.painter.fillRect(rect, single ? fill : folded);
    if (rect.width() < frame.painter.fontMetrics().averageCharWidth()) {
      continue;
    }
    const QStringList captions =
        single ? sequenceCaptions(view, cell.segments.begin)
               : QStringList{shown(counted(cell.segments.size(), "sequence"))};
    for (const QString& caption : captions) {
      if (paintTextIfFits(frame.painter, rect, caption, colours.text)) {
        break;
      }
    }
  }
}

void paintStretches(const LaneFrame& frame, const std::vector<Stretch>& stretches) {
  const auto endOf = [](const Stretch& stretch) { return stretch.slots.end; };
  frame.painter.fillRect(frame.rect, theme().track);
  const IndexRange inSight = frame.scale.visible();
  for (int64_t slot = inSight.begin; slot < inSight.end;) {
    const auto stretch = std::ranges::upper_bound(stretches, slot, {}, endOf);
    if (stretch == stretches.end()) {
      break;
    }
    const QColor fill = mixed(theme().spliced, theme().canvas, 0.45);
    const QRect rect = rectOf(stretch->slots, frame.scale, frame.rect, 2) & frame.rect;
    frame.painter.fillRect(rect, fill);
    const QString caption = shown(stretch->caption);
    if (!paintTextIfFits(frame.painter, rect, caption, theme().text)) {
      paintTextIfFits(frame.painter, rect, caption.section(' ', 0, 0), theme().text);
    }
    // Stretches that end within this pixel are skipped, since they would not show.
    slot = std::max(stretch->slots.end, frame.scale.indexAt(rect.right() + 1));
  }
}

/// Each rank has a strip of its own, rank 0 on top, so the chunks of a sequence form a V.
class RankStrips {
 public:
  RankStrips(const QRect& lane, int64_t cp) : lane_(lane), cp_(cp) {}

  QRect rectOf(IndexRange ranks, int left, int right) const {
    const int top = std::min(yOf(ranks.begin), lane_.bottom() - 1);
    return {left, top, right - left, std::max(2, yOf(ranks.end) - top)};
  }

 private:
  int yOf(int64_t rank) const {
    return lane_.top() + static_cast<int>(rank * lane_.height() / cp_);
  }

  QRect lane_;
  int64_t cp_;
};

void paintChunkNumbers(const LaneFrame& frame, const CpSplit& split, const RankStrips& strips,
                       const QColor& fill, const QColor& faded) {
  const int leastWidth = 2 * frame.painter.fontMetrics().height();
  for (int x = frame.rect.left(); x <= frame.rect.right();) {
    const CpChunk chunk = chunkAt(split, frame.scale.indexAt(x));
    const int end = frame.scale.xOf(chunk.slots.end);
    const QRect rect =
        strips.rectOf(IndexRange::one(chunk.rank), frame.scale.xOf(chunk.slots.begin), end) &
        frame.rect;
    x = std::max(end, x + leastWidth);
    if (rect.width() < leastWidth) {
      continue;
    }
    frame.painter.fillRect(end - 1, rect.top(), 1, rect.height(), theme().track);
    const bool chosen = split.chosenRank.value_or(chunk.rank) == chunk.rank;
    const QString number = QString::number(chunk.rank);
    if (!paintTextIfFits(frame.painter, rect, number, inkOn(chosen ? fill : faded))) {
      // A strip that is too thin for its number has it in the lane's other half.
      const bool inTopHalf = rect.center().y() < frame.rect.center().y();
      paintTextIfFits(frame.painter,
                      QRect(rect.left(), frame.rect.top(), rect.width(), frame.rect.height()),
                      number, theme().mutedText,
                      Qt::AlignHCenter | (inTopHalf ? Qt::AlignBottom : Qt::AlignTop));
    }
  }
}

void paintRanks(const LaneFrame& frame, const CpSplit& split) {
  const RankStrips strips(frame.rect, split.cp);
  const std::optional<int64_t> chosen = split.chosenRank;
  RectRuns allRanks;
  RectRuns chosenRank;
  for (const Cell& cell : frame.cells) {
    const IndexRange ranks = ranksOf(split, cell.range);
    allRanks.add(strips.rectOf(ranks, cell.left, cell.right));
    if (chosen && ranks.contains(*chosen)) {
      chosenRank.add(strips.rectOf(IndexRange::one(*chosen), cell.left, cell.right));
    }
  }
  const QColor fill(0x0072b2);
  const QColor faded = mixed(fill, theme().track, 0.25);
  frame.painter.fillRect(frame.rect, theme().track);
  allRanks.fill(frame.painter, chosen ? faded : fill);
  chosenRank.fill(frame.painter, fill);
  paintChunkNumbers(frame, split, strips, fill, faded);
}

}  // namespace

Lane offsetsLane(const BatchView& view) {
  QString title =
      view.packed && view.packed->summary.isThd() ? "cu_seqlens" : QObject::tr("starts");
  if (view.dumped && !view.dumped->offsetsName.empty()) {
    title = shown(names::lastPart(view.dumped->offsetsName));
  }
  const int64_t rowWidth = view.dumped ? view.rowWidth : view.slotCount();
  return {.title = title, .lines = 1.15, .paint = [&view, rowWidth](const LaneFrame& frame) {
            paintOffsets(frame, view.spans, rowWidth);
          }};
}

Lane sequenceLane(const BatchView& view) {
  return {.title = QObject::tr("sequence"),
          .lines = 1.3,
          .growth = 0.03,
          .paint = [&view](const LaneFrame& frame) { paintSequences(frame, view); }};
}

Lane visionLane(const BatchView& view, PictureStore& pictures) {
  const pixels::Gallery& gallery = pictures.gallery();
  const bool hasPictures = !gallery.bySlot.empty();
  const bool hasOnlySounds =
      hasPictures && gallery.pictures.front().kind == pixels::PictureKind::Audio;
  return {.title = hasOnlySounds ? QObject::tr("audio") : QObject::tr("vision"),
          .lines = hasPictures ? 2.6 : 1.3,
          .growth = hasPictures ? 0.3 : 0.03,
          .paint = [&view, &pictures](const LaneFrame& frame) {
            paintStretches(frame, view.stretches);
            paintPictureLane(frame, pictures);
          }};
}

Lane rankLane(const BatchView& view) {
  const CpSplit& split = view.split;
  return {.title = QObject::tr("CP rank"),
          .caption = split.chosenRank ? QObject::tr("%1 of %2").arg(*split.chosenRank).arg(split.cp)
                                      : QObject::tr("0 to %1").arg(split.cp - 1),
          .lines = 1.7,
          .growth = split.cp > 2 ? 0.25 : 0.08,
          .paint = [&view](const LaneFrame& frame) { paintRanks(frame, view.split); }};
}

void veilOtherRanks(const LaneFrame& frame, const BatchView& view) {
  const std::optional<int64_t> chosen = view.split.chosenRank;
  if (!chosen) {
    return;
  }
  RectRuns others;
  for (const Cell& cell : frame.cells) {
    if (!ranksOf(view.split, cell.range).contains(*chosen)) {
      others.add(rectOf(cell, frame.rect));
    }
  }
  others.fill(frame.painter, translucent(theme().canvas, 0.55));
}

}  // namespace batchscope::widgets
