#include "tests/engine/estimates_reference.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <set>

namespace batchscope::test {
namespace {

struct Blended {
  double share;
  double time;
};

/// The rules are linear, loglog, sqrt_y, inverse, tile64 and tile128.
Blended blendByRule(int rule, double x, double x0, double y0, double x1, double y1) {
  double t = (x - x0) / (x1 - x0);
  if (rule == 1 && x0 > 0) {
    t = std::log(x / x0) / std::log(x1 / x0);
    return {t, y0 * std::pow(y1 / y0, t)};
  }
  if (rule == 2) {
    return {t, std::pow(std::sqrt(y0) + t * (std::sqrt(y1) - std::sqrt(y0)), 2)};
  }
  if (rule == 3 && x0 > 0) {
    t = (1 / x - 1 / x0) / (1 / x1 - 1 / x0);
  }
  if (const double tile = rule == 4 ? 64 : 128;
      rule >= 4 && std::ceil(x0 / tile) != std::ceil(x1 / tile)) {
    t = (std::ceil(x / tile) - std::ceil(x0 / tile)) /
        (std::ceil(x1 / tile) - std::ceil(x0 / tile));
  }
  return {t, y0 + t * (y1 - y0)};
}

double meanOfList(const std::vector<double>& values) {
  return values.empty() ? HUGE_VAL
                        : std::accumulate(values.begin(), values.end(), 0.0) /
                              static_cast<double>(values.size());
}

}  // namespace

ReferenceSurface::ReferenceSurface(std::map<ReferencePlace, double> times)
    : times_(std::move(times)) {
  for (size_t axis = 0; axis + 1 < times_.begin()->first.size(); ++axis) {
    fit(axis);
  }
}

void ReferenceSurface::fit(size_t axis) {
  std::map<ReferencePlace, std::vector<ReferencePlace>> lines;
  for (const auto& [place, time] : times_) {
    ReferencePlace others = place;
    others[axis + 1] = 0;
    lines[others].push_back(place);
  }
  const auto errorOf = [&](int rule, const std::vector<ReferencePlace>& line, size_t at) {
    const Blended guess =
        blendByRule(rule, line[at][axis + 1], line[at - 1][axis + 1], times_.at(line[at - 1]),
                    line[at + 1][axis + 1], times_.at(line[at + 1]));
    return std::abs(std::log(guess.time / times_.at(line[at])));
  };
  std::array<double, 6> means{};
  for (int rule = 0; rule < 6; ++rule) {
    std::vector<double> errors;
    for (const auto& [others, line] : lines) {
      for (size_t at = 1; at + 1 < line.size(); ++at) {
        errors.push_back(errorOf(rule, line, at));
      }
    }
    means.at(rule) = meanOfList(errors);
  }
  int rule = 0;
  while (means.at(rule) > std::ranges::min(means) + 1e-9) {
    ++rule;
  }
  rules_.push_back(rule);

  std::map<ReferencePlace, double>& roughness = roughness_.emplace_back();
  std::map<double, std::vector<double>> errorsOfValue;
  for (const auto& [others, line] : lines) {
    for (size_t at = 0; at < line.size(); ++at) {
      roughness[line[at]] = line.size() < 3
                                ? means.at(rule)
                                : errorOf(rule, line, std::clamp<size_t>(at, 1, line.size() - 2));
      errorsOfValue[line[at][axis + 1]].push_back(roughness[line[at]]);
    }
  }
  for (auto& [place, rough] : roughness) {
    rough += meanOfList(errorsOfValue[place[axis + 1]]);
  }
}

std::optional<ReferenceSurface::Partial> ReferenceSurface::below(
    const ReferencePlace& prefix, const ReferencePlace& asked) const {
  const size_t level = prefix.size();
  if (level == asked.size()) {
    return Partial{times_.at(prefix), {{prefix}}};
  }
  std::map<double, Partial> answering;
  std::set<double> tried;
  for (const auto& [place, time] : times_) {
    if (std::equal(prefix.begin(), prefix.end(), place.begin()) &&
        tried.insert(place[level]).second) {
      ReferencePlace longer = prefix;
      longer.push_back(place[level]);
      if (std::optional<Partial> child = below(longer, asked)) {
        answering[place[level]] = *child;
      }
    }
  }
  const auto upper = answering.lower_bound(asked[level]);
  if (upper != answering.end() && upper->first == asked[level]) {
    return upper->second;
  }
  if (upper == answering.end() || upper == answering.begin()) {
    return std::nullopt;
  }
  const auto lower = std::prev(upper);
  const Blended blended = blendByRule(rules_[level - 1], asked[level], lower->first,
                                      lower->second.time, upper->first, upper->second.time);
  Partial both{blended.time};
  for (const auto& [side, share] : {std::pair{lower, 1 - blended.share}, {upper, blended.share}}) {
    for (Used used : side->second.used) {
      used.weight *= share;
      used.blendedAxes.push_back(level - 1);
      both.used.push_back(used);
    }
  }
  return both;
}

std::optional<ReferenceEstimate> ReferenceSurface::estimate(const ReferencePlace& asked) const {
  const std::optional<Partial> found = below({asked.front()}, asked);
  if (!found) {
    return std::nullopt;
  }
  ReferenceEstimate estimate{found->time};
  std::vector<double> sums(rules_.size());
  for (const Used& used : found->used) {
    estimate.weights[used.place] = used.weight;
    for (const size_t axis : used.blendedAxes) {
      sums[axis] += used.weight * roughness_[axis].at(used.place);
    }
  }
  for (const double sum : sums) {
    estimate.reach = std::max(estimate.reach, std::isnan(sum) ? HUGE_VAL : sum);
  }
  return estimate;
}

}  // namespace batchscope::test
