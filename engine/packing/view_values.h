#pragma once

// A batch's other numbers, such as its loss, laid under its slots for views to draw.

#include <optional>
#include <string>
#include <vector>

#include "engine/core/context.h"
#include "engine/intake/token_values.h"
#include "engine/packing/spans.h"
#include "kernels/common/pyramid.h"
#include "kernels/packing/value_marks.h"
#include "kernels/packing/view_marks.h"

namespace batchscope::packing {

/// One tensor's numbers. What it holds under padding is seldom meant, so finite numbers there are
/// left out of all but `storedAt`.
struct ValueSeries {
  std::string name;
  ValuePlacement placement;
  int64_t rowWidth = 0;  ///< It counts the slots of a stored row.
  HostArray<float> stored;

  Pyramid<FloatExtent> finite;
  Pyramid<MarkCounts> marks;  ///< Each slot has a ValueMark.

  /// These are the slots to look at first: some of NaN or Inf, and then those of the largest
  /// magnitudes, in falling order. A run of one value is listed by its first slot.
  std::vector<int64_t> peaks;

  /// Returns the number that the tensor has for a slot, whether it is drawn or not.
  std::optional<float> storedAt(int64_t slot) const;

  /// Counts the slots of a range that show NaN or an infinity.
  int64_t nonFiniteIn(IndexRange slots) const {
    return marks.over(slots.begin, slots.end).of(ValueMark::NonFinite);
  }

  bool hasNonFinite() const { return marks.overAll().of(ValueMark::NonFinite) > 0; }

  /// Returns the number that stands for some slots: NaN before an infinity before the largest
  /// magnitude. Returns nothing if none of them shows a number.
  std::optional<float> worstOf(IndexRange slots) const;
};

/// Returns the larger magnitude of the two ends, or 0 for an extent that is empty.
float magnitudeOf(const FloatExtent& extent);

/// Lays one tensor under the slots that have any of the SlotMarks `shownOn`. It finds no peaks.
ValueSeries seriesOf(const Context& context, const intake::TokenValues& tensor,
                     const Segments& storedRows, Span<const uint8_t> marks, uint8_t shownOn);

/// Returns a series for each tensor, with the one that tells most about a loss spike first.
std::vector<ValueSeries> allSeriesOf(const Context& context,
                                     const std::vector<intake::TokenValues>& tensors,
                                     const Segments& storedRows, const CollatedMarks& marks,
                                     const Spans& spans, bool trainsAny);

}  // namespace batchscope::packing
