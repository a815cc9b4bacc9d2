#pragma once

#include <QColor>

#include "engine/tensors/statistics.h"

namespace batchscope::widgets {

/// Returns NaN if the block holds one, else +Inf if it holds that, and else -Inf. The block must
/// hold a value that is not finite.
double worstNonFiniteOf(const tensors::Moments& block);

/// Returns the sign for a cell of NaN or Inf that is too small for its text. It is empty for a
/// finite value.
QString nonFiniteGlyphOf(double value);

/// Maps values to colours: by viridis, or for signed data by a blue-to-red ramp that is neutral at
/// zero.
struct ColourScale {
  double low = 0;
  double high = 1;
  bool diverging = false;
  double usual = 0;  ///< Of the values that share a pixel, the one furthest from this is shown.

  /// If it is set, only zero is neutral, so the least difference shows beside the largest.
  bool tintsAllButZero = false;

  static ColourScale wholeRangeOf(const tensors::Statistics& statistics, bool isDifference);

  /// Returns a scale of three standard deviations about the mean, so that an outlier does not
  /// flatten the rest.
  static ColourScale fittedTo(const tensors::Statistics& statistics);

  QRgb colourOf(double value) const;
  QRgb colourOf(const tensors::Moments& block) const;

  bool operator==(const ColourScale&) const = default;
};

}  // namespace batchscope::widgets
