#pragma once

// The axes of the latency plots.

#include <QString>

#include "widgets/common/plot.h"

namespace batchscope::widgets {

/// A stretch of values, which moves and zooms evenly as it is drawn.
struct Stretch {
  /// The value so far along, from 0 to 1 within the stretch.
  double at(double share) const;
  double shareOf(double value) const;

  Stretch between(double fromShare, double toShare) const {
    return {at(fromShare), at(toShare), isLogarithmic};
  }

  /// With room to both sides, also if it is a single value.
  Stretch widened(double share) const;

  bool holds(double value) const { return value >= from && value <= to; }

  bool operator==(const Stretch&) const = default;

  double from = 0;
  double to = 1;
  bool isLogarithmic = false;
};

/// Sizes are most often powers of two, so a logarithmic axis has its ticks there.
Plot::Axis sizeAxis(const Stretch& stretch, const QString& label, int mostTicks = 12);

/// Of microseconds. Its ticks carry their units.
Plot::Axis timeAxis(const Stretch& stretch);

/// Of a throughput, whose unit is the label.
Plot::Axis rateAxis(const Stretch& stretch, const QString& unit);

/// Returns a text such as "612 TFLOP/s".
QString rateText(double rate, const std::string& unit);

/// With ticks such as "5%" or "1.5×".
Plot::Axis stripAxis(const Stretch& stretch, const QString& label, const QString& unit,
                     size_t leastTicks);

}  // namespace batchscope::widgets
