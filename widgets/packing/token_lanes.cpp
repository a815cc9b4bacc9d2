#include <algorithm>
#include <array>

#include <QObject>

#include "widgets/common/painting.h"
#include "widgets/common/theme.h"
#include "widgets/common/token_text.h"
#include "widgets/packing/lanes.h"
#include "widgets/packing/token_styles.h"

namespace batchscope::widgets {
namespace {

using packing::BatchView;
using packing::SlotMark;

bool showsChips(const LaneFrame& frame) {
  return frame.scale.pixelsPerElement() >= leastChipWidth;
}

/// A finding takes the top of the lane, and leaves the rest to say what the slot holds.
QRect offenderBand(const QRect& cell) {
  return {cell.left(), cell.top(), cell.width(), std::max(4, cell.height() / 8)};
}

void paintTokenChips(const LaneFrame& frame, const BatchView& view,
                     const tokenizer::Tokenizer* tokenizer) {
  const std::vector<KindStyle> styles = slotStyles(view);
  for (const Cell& cell : frame.cells) {
    const int64_t slot = cell.range.begin;
    const KindStyle& style = styles[styleIndexOf(styles, view.marks[slot])];
    const QRect rect = rectOf(cell, frame.rect);
    paintTokenChip(frame.painter, rect, style.fill, style.ink, idAt(view.ids, slot), tokenizer);
    if ((view.marks[slot] & SlotMark::Offender) != 0) {
      paintChip(frame.painter, offenderBand(rect), offenderColour(view.marks[slot]));
    }
  }
}

/// Each pixel column is split among the kinds of its slots.
void paintTokenShares(const LaneFrame& frame, const BatchView& view) {
  constexpr size_t kinds = 4;
  const std::vector<KindStyle> styles = slotStyles(view);
  std::array<RectRuns, kinds> runs;

  for (const Cell& cell : frame.cells) {
    const MarkCounts marks = view.marks.over(cell.range.begin, cell.range.end);
    std::array<int64_t, kinds> counts{};
    std::array<int, kinds> heights{};
    std::ranges::transform(styles, counts.begin(),
                           [&marks](const KindStyle& style) { return marks.of(style.mark); });
    shareHeight(counts, frame.rect.height(), heights);

    int top = frame.rect.top();
    for (size_t kind = 0; kind < kinds; ++kind) {
      runs.at(kind).add({cell.left, top, cell.width(), heights.at(kind)});
      top += heights.at(kind);
    }
  }

  for (size_t kind = 0; kind < kinds; ++kind) {
    runs.at(kind).fill(frame.painter, styles[kind].fill);
  }
  paintOffenders(frame, view);
}

void paintLabelChips(const LaneFrame& frame, const BatchView& view,
                     const tokenizer::Tokenizer* tokenizer) {
  const Theme& colours = theme();
  for (const Cell& cell : frame.cells) {
    const int64_t label = view.labels[cell.range.begin];
    const bool trained = (view.marks[cell.range.begin] & SlotMark::Trained) != 0;
    const QRect rect = rectOf(cell, frame.rect);
    if (label == view.ignoreIndex) {
      paintChip(frame.painter, rect, colours.track, "·", colours.mutedText);
    } else {
      paintTokenChip(frame.painter, rect, trained ? colours.trained : colours.track,
                     trained ? inkOn(colours.trained) : colours.mutedText, label, tokenizer);
    }
    if (view.dumped && view.has(cell.range.begin, SlotMark::Offender)) {
      paintChip(frame.painter, offenderBand(rect), offenderColour(view.marks[cell.range.begin]));
    }
  }
}

void paintLabelShares(const LaneFrame& frame, const BatchView& view) {
  RectRuns trained;
  for (const Cell& cell : frame.cells) {
    const int64_t count = view.marks.over(cell.range.begin, cell.range.end).of(SlotMark::Trained);
    std::array<int, 2> heights{};
    shareHeight(std::array{cell.range.size() - count, count}, frame.rect.height(), heights);
    trained.add({cell.left, frame.rect.top() + heights[0], cell.width(), heights[1]});
  }
  frame.painter.fillRect(frame.rect, theme().track);
  trained.fill(frame.painter, theme().trained);
  if (view.dumped) {
    paintOffenders(frame, view);
  }
}

/// A run of marked cells gets a pointer every few pixels, not a smear of them.
template <class IsMarked>
void paintPointersWhere(const LaneFrame& frame, const QColor& fill, const IsMarked& isMarked) {
  constexpr int spacing = 7;
  int freeFrom = frame.rect.left() - spacing;
  for (const Cell& cell : frame.cells) {
    if (cell.right > freeFrom && isMarked(cell.range)) {
      const double x = (cell.left + cell.right) / 2.0;
      paintPointer(frame.painter, x, frame.rect, fill);
      freeFrom = static_cast<int>(x) + spacing;
    }
  }
}

}  // namespace

Lane tokenLane(const BatchView& view, const tokenizer::Tokenizer* tokenizer) {
  return {.title = "input_ids",
          .caption = view.ids.empty() ? QObject::tr("not dumped") : QString(),
          .lines = tokenizer != nullptr ? 2.1 : 1.6,
          .growth = 0.13,
          .paint = [&view, tokenizer](const LaneFrame& frame) {
            if (showsChips(frame)) {
              paintTokenChips(frame, view, tokenizer);
            } else {
              paintTokenShares(frame, view);
            }
          }};
}

Lane labelLane(const BatchView& view, const tokenizer::Tokenizer* tokenizer) {
  return {.title = "labels",
          .caption = view.shift == 1 ? QObject::tr("shifted") : QObject::tr("not shifted"),
          .lines = tokenizer != nullptr ? 2.1 : 1.6,
          .growth = 0.13,
          .paint = [&view, tokenizer](const LaneFrame& frame) {
            if (showsChips(frame)) {
              paintLabelChips(frame, view, tokenizer);
            } else {
              paintLabelShares(frame, view);
            }
          }};
}

void paintOffenders(const LaneFrame& frame, const BatchView& view) {
  const IndexRange inSight = frame.scale.visible();
  const MarkCounts all = view.marks.over(inSight.begin, inSight.end);
  for (const uint8_t mark : {SlotMark::Warned, SlotMark::Faulty}) {
    RectRuns offenders;
    for (const Cell& cell : all.of(mark) > 0 ? frame.cells : std::span<const Cell>()) {
      // A stray offender among many sound slots gets a wide column of full height, so that it is
      // not missed.
      if (const int64_t count = view.marks.over(cell.range.begin, cell.range.end).of(mark);
          count > 0) {
        const QRect column = rectOf(cell, frame.rect);
        offenders.add(count * 16 < cell.range.size() ? column.adjusted(-1, 0, 1, 0)
                                                     : offenderBand(column));
      }
    }
    offenders.fill(frame.painter, offenderColour(mark));
  }
}

void paintPointers(const LaneFrame& frame, const BatchView& view, std::span<const int64_t> hits) {
  if (!hits.empty()) {
    paintPointersWhere(frame, theme().hit,
                       [&](IndexRange range) { return anyWithin(hits, range); });
  }
  const IndexRange shown = frame.scale.visible();
  const MarkCounts inSight = view.marks.over(shown.begin, shown.end);
  for (const auto& [mark, fill] :
       {std::pair{SlotMark::Warned, theme().warning}, std::pair{SlotMark::Faulty, theme().error},
        std::pair{SlotMark::NonFinite, theme().nonFinite}}) {
    if (inSight.of(mark) > 0) {
      paintPointersWhere(frame, fill, [&view, wanted = mark](IndexRange range) {
        return view.marks.over(range.begin, range.end).of(wanted) > 0;
      });
    }
  }
  for (const packing::ValueSeries& series : view.series) {
    const auto hasNonFinite = [&series](IndexRange range) { return series.nonFiniteIn(range) > 0; };
    if (hasNonFinite(shown)) {
      paintPointersWhere(frame, theme().nonFinite, hasNonFinite);
    }
  }
}

}  // namespace batchscope::widgets
