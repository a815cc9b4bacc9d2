#include "widgets/profiling/axis_scale.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "engine/profiling/profile.h"
#include "widgets/common/plain_text.h"

namespace batchscope::widgets {
namespace {

/// Clamps a value far enough from the ends of a double that margins and ticks cannot overflow.
double drawable(double value, bool isLogarithmic) {
  constexpr double largest = 1e100;
  return std::clamp(value, isLogarithmic ? 1 / largest : -largest, largest);
}

/// Returns the multiples of a round number that lie in the stretch, at most about `most` of them.
std::vector<double> roundValuesIn(const Stretch& stretch, int most) {
  const double rough = (stretch.to - stretch.from) / most;
  const double decade = std::pow(10, std::floor(std::log10(rough)));
  double step = 10 * decade;
  for (const double factor : {5, 2, 1}) {
    step = factor * decade >= rough ? factor * decade : step;
  }
  std::vector<double> values;
  for (int count = 0; count <= most; ++count) {
    const double value = (std::ceil(stretch.from / step) + count) * step;
    if (stretch.holds(value) && value >= 0) {
      values.push_back(value);
    }
  }
  return values;
}

std::vector<double> powersIn(const Stretch& stretch, double base, int most,
                             std::initializer_list<double> factors) {
  const auto exponentOf = [base](double value) {
    return static_cast<int>(std::floor(std::log(value) / std::log(base)));
  };
  const int stride = 1 + (exponentOf(stretch.to) - exponentOf(stretch.from)) / most;
  std::vector<double> values;
  for (int exponent = exponentOf(stretch.from); exponent <= exponentOf(stretch.to); ++exponent) {
    for (const double factor : factors) {
      if (exponent % stride == 0 && stretch.holds(factor * std::pow(base, exponent))) {
        values.push_back(factor * std::pow(base, exponent));
      }
    }
  }
  return values;
}

Plot::Axis axisWith(const Stretch& stretch, const QString& label, const std::vector<double>& ticks,
                    const std::function<QString(double)>& textOf) {
  Plot::Axis axis{label, stretch.from, stretch.to, stretch.isLogarithmic};
  for (const double tick : ticks) {
    axis.ticks.emplace_back(tick, textOf(tick));
  }
  return axis;
}

/// Returns a text such as "4,096", or "16 Mi" where the digits would crowd the axis.
QString sizeTickText(double size) {
  for (const auto& [unit, name] :
       {std::pair{1e9, " G"}, {1e6, " M"}, {0x1p30, " Gi"}, {0x1p20, " Mi"}}) {
    if (size >= unit && std::fmod(size, unit) == 0) {
      return shown(profiling::numberText(size / unit)) + name;
    }
  }
  return shown(profiling::numberText(size));
}

}  // namespace

double Stretch::at(double share) const {
  const double first = drawable(from, isLogarithmic);
  const double last = drawable(to, isLogarithmic);
  return drawable(isLogarithmic ? std::exp(std::lerp(std::log(first), std::log(last), share))
                                : std::lerp(first, last, share),
                  isLogarithmic);
}

double Stretch::shareOf(double value) const {
  return isLogarithmic ? std::log(value / from) / std::log(to / from)
                       : (value - from) / (to - from);
}

Stretch Stretch::widened(double share) const {
  if (from < to) {
    return between(-share, 1 + share);
  }
  return from > 0 ? Stretch{from / 2, from * 2, isLogarithmic}.between(0, 1)
                  : Stretch{-0.5, 1, false};
}

Plot::Axis sizeAxis(const Stretch& stretch, const QString& label, int mostTicks) {
  const bool spansPowers = stretch.isLogarithmic && stretch.to > 8 * stretch.from;
  return axisWith(stretch, label,
                  spansPowers ? powersIn(stretch, 2, mostTicks, {1})
                              : roundValuesIn(stretch, mostTicks * 2 / 3),
                  sizeTickText);
}

Plot::Axis timeAxis(const Stretch& stretch) {
  std::vector<double> ticks = roundValuesIn(stretch, 7);
  if (stretch.isLogarithmic && stretch.to > 8 * stretch.from) {
    ticks = stretch.to > 1000 * stretch.from ? powersIn(stretch, 10, 8, {1})
                                             : powersIn(stretch, 10, 8, {1, 2, 5});
  }
  return axisWith(stretch, QObject::tr("time"), ticks,
                  [](double time) { return time == 0 ? "0" : shown(profiling::timeText(time)); });
}

Plot::Axis rateAxis(const Stretch& stretch, const QString& unit) {
  Plot::Axis axis = timeAxis(stretch);
  axis.label = unit;
  for (auto& [rate, text] : axis.ticks) {
    text = shown(profiling::numberText(rate));
  }
  return axis;
}

QString rateText(double rate, const std::string& unit) {
  const QString number =
      rate < 1000 ? QString::number(rate, 'g', 3) : shown(profiling::numberText(std::round(rate)));
  return number + " " + shown(unit);
}

Plot::Axis stripAxis(const Stretch& stretch, const QString& label, const QString& unit,
                     size_t leastTicks) {
  std::vector<double> ticks;
  for (int most = 3; most < 12 && ticks.size() < leastTicks; ++most) {
    ticks = roundValuesIn(stretch, most);
  }
  return axisWith(stretch, label, ticks,
                  [&unit](double value) { return QString::number(value, 'g', 4) + unit; });
}

}  // namespace batchscope::widgets
