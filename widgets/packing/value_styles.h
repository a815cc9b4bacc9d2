#pragma once

// How a batch's other numbers look and read, in their lane, in text and in legends alike.

#include <vector>

#include <QColor>

#include "engine/packing/view_values.h"
#include "widgets/common/view_heading.h"

namespace batchscope::widgets {

/// Returns a text such as "-13.8", "NaN" or "+Inf".
QString valueText(float value, int digits = 3);

/// Returns a text such as "-13.8 to 0", or one number if both ends read the same.
QString valueRangeText(float least, float most, int digits = 3);

/// Returns the colour of a bar that stands for a number of either sign.
QColor colourOfSign(float value);

/// The colours of one series. They are neutral at zero and strongest at the largest magnitude in
/// the whole batch. Numbers of one sign are blue, and numbers of both run from blue to red.
class ValueColours {
 public:
  explicit ValueColours(const packing::ValueSeries& series);

  /// The range of the scale always holds zero.
  float least() const { return least_; }

  float most() const { return most_; }

  /// Returns a finite value's magnitude as a share of the largest.
  double strengthOf(float value) const;

  QColor tintOf(float value) const;

  /// Returns the colour of a finite value's bar, which shows on an empty lane however small it is.
  QColor barOf(float value) const;

 private:
  bool isSigned() const { return least_ < 0 && most_ > 0; }

  float least_;
  float most_;
};

std::vector<LegendEntry> valueLegend(const packing::ValueSeries& series);

}  // namespace batchscope::widgets
