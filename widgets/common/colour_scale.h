#pragma once

#include <QColor>

#include "engine/tensors/statistics.h"

namespace batchscope::widgets {

/// For a block that has any: NaN before +Inf before -Inf.
double worstNonFiniteOf(const tensors::Moments& block);

/// For a cell of NaN or Inf that is too small for its value. Empty for a finite one.
QString nonFiniteGlyphOf(double value);

/// From values to colours: viridis, or for signed data a blue-to-red ramp that is neutral at zero.
struct ColourScale {
  double low = 0;
  double high = 1;
  bool diverging = false;
  double usual = 0;  ///< of the values that share a pixel, the one furthest from this shows

  bool tintsAllButZero = false;  ///< so that the least difference shows beside the largest

  static ColourScale wholeRangeOf(const tensors::Statistics& statistics, bool isDifference);

  /// Three standard deviations about the mean, so that an outlier does not flatten the rest.
  static ColourScale fittedTo(const tensors::Statistics& statistics);

  QRgb colourOf(double value) const;
  QRgb colourOf(const tensors::Moments& block) const;

  bool operator==(const ColourScale&) const = default;
};

}  // namespace batchscope::widgets
