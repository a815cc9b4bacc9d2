#include "tests/kernels/curves_reference.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace batchscope::test {
namespace {

double leastSquaresAt(const ReferenceCurve& curve, double x) {
  const auto count = static_cast<double>(curve.xs.size());
  const double meanX = std::accumulate(curve.xs.begin(), curve.xs.end(), 0.0) / count;
  const double meanY = std::accumulate(curve.ys.begin(), curve.ys.end(), 0.0) / count;
  double covariance = 0;
  double variance = 0;
  for (size_t place = 0; place < curve.xs.size(); ++place) {
    covariance += (curve.xs[place] - meanX) * (curve.ys[place] - meanY);
    variance += (curve.xs[place] - meanX) * (curve.xs[place] - meanX);
  }
  return meanY + covariance / variance * (x - meanX);
}

double hermiteSlopeAt(const ReferenceCurve& curve, size_t place) {
  const size_t last = curve.xs.size() - 1;
  const auto width = [&](size_t left) { return curve.xs[left + 1] - curve.xs[left]; };
  const auto secant = [&](size_t left) {
    return (curve.ys[left + 1] - curve.ys[left]) / width(left);
  };
  if (place > 0 && place < last) {
    const double w0 = 2 * width(place) + width(place - 1);
    const double w1 = width(place) + 2 * width(place - 1);
    return secant(place - 1) * secant(place) > 0
               ? (w0 + w1) / (w0 / secant(place - 1) + w1 / secant(place))
               : 0;
  }
  const size_t end = place == 0 ? 0 : last - 1;
  const size_t next = place == 0 ? 1 : last - 2;
  const double slope = ((2 * width(end) + width(next)) * secant(end) - width(end) * secant(next)) /
                       (width(end) + width(next));
  if (slope * secant(end) <= 0) {
    return 0;
  }
  const bool turns = secant(end) * secant(next) <= 0;
  return turns && std::abs(slope) > 3 * std::abs(secant(end)) ? 3 * secant(end) : slope;
}

double hermiteAt(const ReferenceCurve& curve, size_t left, double x) {
  const double width = curve.xs[left + 1] - curve.xs[left];
  const double t = (x - curve.xs[left]) / width;
  return (2 * t * t * t - 3 * t * t + 1) * curve.ys[left] +
         (t * t * t - 2 * t * t + t) * width * hermiteSlopeAt(curve, left) +
         (-2 * t * t * t + 3 * t * t) * curve.ys[left + 1] +
         (t * t * t - t * t) * width * hermiteSlopeAt(curve, left + 1);
}

bool isClearlyAbove(double a, double b) {
  return a > b * (1 + 1e-9);
}

bool isFarAbove(double a, double b, double factor) {
  return isClearlyAbove(a, factor * b) && isClearlyAbove(a - b, 10);
}

}  // namespace

std::optional<double> ReferenceCurve::valueAt(double x, Method method) const {
  if (xs.empty() || x < xs.front() || x > xs.back()) {
    return std::nullopt;
  }
  const size_t right = std::ranges::lower_bound(xs, x) - xs.begin();
  if (xs[right] == x) {
    return ys[right];
  }
  const double x0 = xs[right - 1];
  const double x1 = xs[right];
  const double y0 = ys[right - 1];
  const double y1 = ys[right];
  const double t = (x - x0) / (x1 - x0);
  const double linear = y0 + t * (y1 - y0);
  const auto linearIn = [&](const auto& axis) {
    return axis(x0) == axis(x1) ? linear
                                : y0 + (axis(x) - axis(x0)) / (axis(x1) - axis(x0)) * (y1 - y0);
  };
  switch (method) {
    case Method::Linear:
      return linear;
    case Method::Sqrt:
      return linearIn([](double at) { return std::sqrt(at); });
    case Method::SqrtY:
      return std::pow(std::sqrt(y0) + t * (std::sqrt(y1) - std::sqrt(y0)), 2);
    case Method::LogLog:
      return x0 == 0 ? linear : y0 * std::pow(y1 / y0, std::log(x / x0) / std::log(x1 / x0));
    case Method::Nearest:
      return x - x0 <= x1 - x ? y0 : y1;
    case Method::Tile64:
      return linearIn([](double at) { return std::ceil(at / 64); });
    case Method::Tile128:
      return linearIn([](double at) { return std::ceil(at / 128); });
    case Method::AlphaBeta:
      return std::clamp(leastSquaresAt(*this, x), std::min(y0, y1), std::max(y0, y1));
    case Method::Pchip:
      return xs.size() == 2 ? linear : hermiteAt(*this, right - 1, x);
    case Method::Auto:
      break;
  }
  return valueAt(x, bestMethod());
}

double ReferenceCurve::errorWithout(size_t place, Method method) const {
  ReferenceCurve others = *this;
  others.xs.erase(others.xs.begin() + static_cast<int64_t>(place));
  others.ys.erase(others.ys.begin() + static_cast<int64_t>(place));
  return std::abs(others.valueAt(xs[place], method).value_or(ys[place]) - ys[place]) / ys[place];
}

profiling::Method ReferenceCurve::bestMethod() const {
  if (xs.size() < 5) {
    return Method::Linear;
  }
  const std::vector<Method> contenders{Method::Linear, Method::Pchip,  Method::SqrtY,
                                       Method::LogLog, Method::Tile64, Method::Tile128};
  std::vector<double> scores(contenders.size());
  for (size_t contender = 0; contender < contenders.size(); ++contender) {
    for (size_t place = 1; place + 1 < xs.size(); ++place) {
      scores[contender] +=
          errorWithout(place, contenders[contender]) / static_cast<double>(xs.size() - 2);
    }
  }
  size_t best = 0;
  while (scores[best] > std::ranges::min(scores) + 1e-9) {
    ++best;
  }
  return contenders[best];
}

std::vector<uint8_t> ReferenceCurve::faults() const {
  std::vector<uint8_t> found(xs.size());
  std::vector<size_t> sound;
  for (size_t place = 0; place < xs.size(); ++place) {
    if (place > 0 && place + 1 < xs.size() &&
        (isFarAbove(ys[place], std::max(ys[place - 1], ys[place + 1]), 2) ||
         isFarAbove(std::min(ys[place - 1], ys[place + 1]), ys[place], 2))) {
      found[place] |= profiling::PointFault::Outlier;
    } else {
      sound.push_back(place);
    }
    if (place > 0 && xs[place - 1] > 0 && xs[place] > 8 * xs[place - 1] &&
        isClearlyAbove(ys[place], 2 * ys[place - 1])) {
      found[place] |= profiling::PointFault::WideGap;
    }
  }
  for (size_t index = 1; index < sound.size(); ++index) {
    if (isFarAbove(ys[sound[index - 1]], ys[sound[index]], 1.5)) {
      found[sound[index]] |= profiling::PointFault::NonMonotone;
    }
  }
  return found;
}

}  // namespace batchscope::test
