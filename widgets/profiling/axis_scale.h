#pragma once

// These functions make the axes of the latency plots.

#include <QString>

#include "widgets/common/plot.h"

namespace batchscope::widgets {

/// A range of values on a linear or logarithmic axis. Shares of it are even on screen.
struct Stretch {
  /// Returns the value at `share` of the way along, where 0 is `from` and 1 is `to`.
  double at(double share) const;
  double shareOf(double value) const;

  Stretch between(double fromShare, double toShare) const {
    return {at(fromShare), at(toShare), isLogarithmic};
  }

  /// Returns the stretch with room added on both sides, even if it is a single value.
  Stretch widened(double share) const;

  bool holds(double value) const { return value >= from && value <= to; }

  bool operator==(const Stretch&) const = default;

  double from = 0;
  double to = 1;
  bool isLogarithmic = false;
};

/// Sizes are most often powers of two, so a logarithmic axis has its ticks there.
Plot::Axis sizeAxis(const Stretch& stretch, const QString& label, int mostTicks = 12);

/// Returns an axis of microseconds, whose ticks carry their units.
Plot::Axis timeAxis(const Stretch& stretch);

/// Returns an axis of throughput, with the unit as its label.
Plot::Axis rateAxis(const Stretch& stretch, const QString& unit);

/// Returns a text such as "612 TFLOP/s".
QString rateText(double rate, const std::string& unit);

/// Returns an axis with ticks such as "5%" or "1.5×".
Plot::Axis stripAxis(const Stretch& stretch, const QString& label, const QString& unit,
                     size_t leastTicks);

}  // namespace batchscope::widgets
