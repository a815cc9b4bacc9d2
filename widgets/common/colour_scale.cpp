#include "widgets/common/colour_scale.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "widgets/common/theme.h"

namespace batchscope::widgets {
namespace {

using Ramp = std::array<QRgb, 256>;

Ramp rampThrough(const std::array<QRgb, 5>& stops) {
  Ramp ramp{};
  for (size_t step = 0; step < ramp.size(); ++step) {
    const double place = static_cast<double>(step) / 255 * 4;
    const size_t stop = std::min<size_t>(static_cast<size_t>(place), 3);
    ramp.at(step) =
        mixed(stops.at(stop + 1), stops.at(stop), place - static_cast<double>(stop)).rgb();
  }
  return ramp;
}

}  // namespace

double worstNonFiniteOf(const tensors::Moments& block) {
  if (block.nans > 0) {
    return NAN;
  }
  return block.positiveInfinities > 0 ? INFINITY : -INFINITY;
}

QString nonFiniteGlyphOf(double value) {
  if (std::isinf(value)) {
    return value > 0 ? "+" : "−";
  }
  return std::isnan(value) ? "×" : "";
}

ColourScale ColourScale::wholeRangeOf(const tensors::Statistics& statistics, bool isDifference) {
  const tensors::Moments& moments = statistics.moments;
  if (!moments.hasFinite()) {
    return {};
  }
  // Integers are ids or labels, whose -100 is no sign of signed data.
  const bool isSigned = isFloat(statistics.dtype) && moments.least < 0 && moments.most > 0;
  const bool diverging = isDifference || isSigned;
  return {moments.least, moments.most, diverging, diverging ? 0 : statistics.mean, isDifference};
}

ColourScale ColourScale::fittedTo(const tensors::Statistics& statistics) {
  ColourScale scale = wholeRangeOf(statistics, false);
  if (std::isfinite(statistics.deviation) && statistics.deviation > 0) {
    scale.low = std::max(scale.low, statistics.mean - 3 * statistics.deviation);
    scale.high = std::min(scale.high, statistics.mean + 3 * statistics.deviation);
  }
  return scale;
}

QRgb ColourScale::colourOf(double value) const {
  static const Ramp viridis = rampThrough({0x440154, 0x3b528b, 0x21918c, 0x5ec962, 0xfde725});
  static const Ramp blueToRed = rampThrough({0x053061, 0x6bacd1, 0xf7f6f6, 0xe48066, 0x67001f});
  static const Ramp blueToRedOnDark =
      rampThrough({0xc4e4f7, 0x3b8bc2, 0x26292f, 0xc4553f, 0xfbd3c0});
  if (std::isnan(value)) {
    return theme().nonFinite.rgb();
  }
  // Minus infinity is most often a mask, and no fault.
  if (std::isinf(value)) {
    return (value > 0 ? theme().warning : theme().padding).rgb();
  }
  const double within = std::min(std::max(value, low), high);
  const double share = diverging ? 0.5 + within / std::max(std::abs(low), std::abs(high)) / 2
                                 : (within / 2 - low / 2) / (high / 2 - low / 2);
  double step = std::isnan(share) ? 127 : std::clamp(share * 255, 0.0, 255.0);
  if (!diverging) {
    return viridis.at(static_cast<size_t>(step));
  }
  if (tintsAllButZero && value != 0) {
    step = value > 0 ? std::max(step, 150.0) : std::min(step, 105.0);
  }
  return (theme().dark ? blueToRedOnDark : blueToRed).at(static_cast<size_t>(step));
}

QRgb ColourScale::colourOf(const tensors::Moments& block) const {
  if (block.nonFinite() > 0) {
    return colourOf(worstNonFiniteOf(block));
  }
  return colourOf(usual - block.least > block.most - usual ? block.least : block.most);
}

}  // namespace batchscope::widgets
