#include "widgets/packing/value_styles.h"

#include <algorithm>
#include <cmath>

#include <QLinearGradient>
#include <QObject>

#include "widgets/common/colour_scale.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {
namespace {

/// `place` runs from -1, which is blue, to 1, which is red.
QColor signedRampAt(double place) {
  return ColourScale{.low = -1, .high = 1, .diverging = true}.colourOf(place);
}

}  // namespace

QString valueText(float value, int digits) {
  if (std::isnan(value)) {
    return "NaN";
  }
  if (std::isinf(value)) {
    return value > 0 ? "+Inf" : "-Inf";
  }
  return QString::number(value, 'g', digits);
}

QString valueRangeText(float least, float most, int digits) {
  const QString from = valueText(least, digits);
  const QString to = valueText(most, digits);
  return from == to ? from : QObject::tr("%1 to %2").arg(from, to);
}

QColor colourOfSign(float value) {
  return signedRampAt(value < 0 ? -0.62 : 0.62);
}

ValueColours::ValueColours(const packing::ValueSeries& series)
    : least_(std::min(series.finite.overAll().least, 0.0F)),
      most_(std::max(series.finite.overAll().most, 0.0F)) {}

double ValueColours::strengthOf(float value) const {
  const double largest = std::max(-least_, most_);
  return largest > 0 ? std::abs(value) / largest : 0;
}

QColor ValueColours::tintOf(float value) const {
  // Signed numbers, such as advantages, tint whole answers, which must stay easy to read.
  constexpr double signedReach = 0.24;
  if (!std::isfinite(value)) {
    return theme().nonFinite;
  }
  const double strength = strengthOf(value);
  // Ordinary values stay pale, and only those near the largest get the deep end of the ramp.
  return signedRampAt(isSigned() ? std::copysign(signedReach * strength, value)
                                 : -0.45 * strength - 0.55 * std::pow(strength, 8));
}

QColor ValueColours::barOf(float value) const {
  return isSigned() ? colourOfSign(value) : signedRampAt(-0.5 - strengthOf(value) / 2);
}

std::vector<LegendEntry> valueLegend(const packing::ValueSeries& series) {
  constexpr int stops = 16;
  std::vector<LegendEntry> legend;
  if (const ValueColours colours(series); !series.finite.overAll().empty()) {
    QLinearGradient ramp(0, 0, 1, 0);
    ramp.setCoordinateMode(QGradient::ObjectMode);
    for (int stop = 0; stop <= stops; ++stop) {
      const float place = static_cast<float>(stop) / stops;
      ramp.setColorAt(place, colours.tintOf(std::lerp(colours.least(), colours.most(), place)));
    }
    legend.push_back({valueText(colours.most()), ramp, valueText(colours.least())});
  }
  if (series.hasNonFinite()) {
    legend.push_back({QObject::tr("NaN or Inf"), theme().nonFinite});
  }
  return legend;
}

}  // namespace batchscope::widgets
