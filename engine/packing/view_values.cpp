#include "engine/packing/view_values.h"

#include <algorithm>
#include <cmath>

#include <queue>

#include "engine/core/memory.h"
#include "engine/core/text.h"
#include "engine/packing/longest_where.h"
#include "kernels/packing/view_values.h"

namespace batchscope::packing {
namespace {

constexpr size_t mostPeaks = 100;
constexpr size_t mostNonFinitePeaks = 20;

void addNonFinitePeaks(ValueSeries& series, const Spans& spans) {
  const int64_t end = series.marks.values().size();
  for (int64_t from = 0;
       series.peaks.size() < mostNonFinitePeaks && series.nonFiniteIn({from, end}) > 0;) {
    const int64_t first = from + longestWhere(end - from, [&](int64_t count) {
                            return series.nonFiniteIn({from, from + count}) == 0;
                          });
    series.peaks.push_back(first);
    from = first + longestWhere(spans.around(first).end - first, [&](int64_t count) {
             return series.finite.over(first, first + count).empty();
           });
  }
}

/// Takes the peak of the stretch that has the highest, and puts back what lies on either side of
/// it. So the cost follows the number of peaks, and hardly that of slots.
void addFinitePeaks(ValueSeries& series, const Spans& spans) {
  struct Candidate {
    float magnitude;
    IndexRange slots;

    bool operator<(const Candidate& other) const {
      return std::pair(magnitude, other.slots.begin) < std::pair(other.magnitude, slots.begin);
    }
  };

  std::priority_queue<Candidate> candidates;
  const auto offer = [&](IndexRange slots) {
    if (const FloatExtent extent = series.finite.over(slots.begin, slots.end); !extent.empty()) {
      candidates.push({magnitudeOf(extent), slots});
    }
  };
  offer({0, series.finite.values().size()});
  while (!candidates.empty() && series.peaks.size() < mostPeaks) {
    const Candidate best = candidates.top();
    candidates.pop();
    const int64_t begin = best.slots.begin;
    const int64_t peak = begin + longestWhere(best.slots.size(), [&](int64_t count) {
                           const FloatExtent before = series.finite.over(begin, begin + count);
                           return before.empty() || magnitudeOf(before) < best.magnitude;
                         });
    const int64_t run =
        longestWhere(std::min(best.slots.end, spans.around(peak).end) - peak, [&](int64_t count) {
          const FloatExtent extent = series.finite.over(peak, peak + count);
          return extent.least >= extent.most;
        });
    series.peaks.push_back(peak);
    offer({begin, peak});
    offer({peak + run, best.slots.end});
  }
}

/// Returns a series' rank in the list. One with a lower number is shown sooner.
int precedenceOfSeries(const ValueSeries& series) {
  if (series.hasNonFinite()) {
    return -1;
  }
  if (series.placement.isOfRows) {
    return 3;
  }
  const std::string name = lowerCase(series.name);
  const auto says = [&name](std::string_view word) { return name.find(word) != std::string::npos; };
  if (says("loss") && !says("weight") && !says("mask")) {
    return 0;
  }
  return says("logp") || says("log_p") ? 1 : 2;
}

}  // namespace

std::optional<float> ValueSeries::storedAt(int64_t slot) const {
  const int64_t column = placement.isOfRows ? 0 : slot % rowWidth - placement.firstColumn;
  if (column < 0 || column >= placement.width) {
    return std::nullopt;
  }
  return stored[slot / rowWidth * placement.width + column];
}

std::optional<float> ValueSeries::worstOf(IndexRange slots) const {
  const MarkCounts counts = marks.over(slots.begin, slots.end);
  if (counts.of(ValueMark::Nan) > 0) {
    return NAN;
  }
  if (counts.of(ValueMark::NonFinite) > 0) {
    return counts.of(ValueMark::PlusInfinity) > 0 ? INFINITY : -INFINITY;
  }
  const FloatExtent extent = finite.over(slots.begin, slots.end);
  if (extent.empty()) {
    return std::nullopt;
  }
  return -extent.least > extent.most ? extent.least : extent.most;
}

float magnitudeOf(const FloatExtent& extent) {
  return extent.empty() ? 0 : std::max(std::abs(extent.least), std::abs(extent.most));
}

ValueSeries seriesOf(const Context& context, const intake::TokenValues& tensor,
                     const Segments& storedRows, Span<const uint8_t> marks, uint8_t shownOn) {
  constexpr int64_t bytesForSlot = 12;
  Device& device = context.device;
  requireMemory(storedRows.items, bytesForSlot, "drawing " + tensor.field->origin);
  const Buffer<const float> table = toFloat32(device, context.load(*tensor.field->tensor()));
  const ValuePlacement placement{.width = table.size() / storedRows.count(),
                                 .firstColumn = tensor.firstColumn,
                                 .isOfRows = tensor.isOfRows,
                                 .shownOn = shownOn};
  const PlacedValues placed = placeValues(device, storedRows, table, placement, marks);
  return {.name = tensor.field->name,
          .placement = placement,
          .rowWidth = storedRows.evenWidth(),
          .stored = table.download(device),
          .finite = {device, placed.values},
          .marks = {device, placed.marks}};
}

std::vector<ValueSeries> allSeriesOf(const Context& context,
                                     const std::vector<intake::TokenValues>& tensors,
                                     const Segments& storedRows, const CollatedMarks& marks,
                                     const Spans& spans, bool trainsAny) {
  constexpr uint8_t inUse = SlotMark::Text | SlotMark::Spliced | SlotMark::Trained;
  std::vector<ValueSeries> all;
  for (const intake::TokenValues& tensor : tensors) {
    // A row's number, such as its advantage, weighs the tokens that are trained.
    ValueSeries& series = all.emplace_back(
        tensor.isOfRows && trainsAny
            ? seriesOf(context, tensor, storedRows, marks.tokens, SlotMark::Trained)
            : seriesOf(context, tensor, storedRows, marks.slots, inUse));
    addNonFinitePeaks(series, spans);
    addFinitePeaks(series, spans);
  }
  std::ranges::stable_sort(all, {}, precedenceOfSeries);
  return all;
}

}  // namespace batchscope::packing
