#include "engine/profiling/estimates/measure_next.h"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

namespace batchscope::profiling {
namespace {

/// Returns a round size near the query's size on one axis. It differs by at most the factor
/// `leeway`, and is never rounded onto a size that the table has. The size of a miss is rounded
/// outwards, so that the new row brings the query within the table.
double sizeToMeasure(const ShapeAnswer& answer, size_t axis) {
  constexpr double leeway = 1.1;
  const double size = answer.shape.sizes.at(axis);
  const std::span<const double> values = answer.surface->valuesOf(axis);
  const auto above = std::ranges::lower_bound(values, size);
  if ((above != values.end() && *above == size) || size != std::floor(size)) {
    return size;
  }
  double from = size / leeway;
  double to = size * leeway;
  if (answer.estimate.isMiss()) {
    (size < answer.surface->spanOf(answer.shape.sweep, axis).first ? to : from) = size;
  }
  from = above != values.begin() ? std::max(from, *(above - 1) + 1) : from;
  to = above != values.end() ? std::min(to, *above - 1) : to;
  return roundestSizeIn(from, to).value_or(size);
}

std::vector<Assignment> shapeToMeasure(const ShapeQueries& queries, int64_t query,
                                       const ShapeAnswer& answer) {
  const Surface& surface = *answer.surface;
  SweptShape shape = answer.shape;
  for (size_t axis = 0; axis < surface.axisCount(); ++axis) {
    shape.sizes.at(axis) = sizeToMeasure(answer, axis);
  }
  std::vector<Assignment> described = surface.describe(shape);
  if (answer.refusal && answer.refusal->reason == Refusal::Reason::UnknownKey) {
    // The shape has the keys of the nearest sweep, but the query's own keys should be measured.
    for (size_t key = 0; key < surface.sweeps().keys.size(); ++key) {
      for (const Assignment& own : queries.cellsOf(query, {surface.keyName(key)})) {
        if (const auto told = std::ranges::find(described, own.first, &Assignment::first);
            told != described.end()) {
          *told = own;
        } else if (plainSpellingOf(own.second) !=
                   plainSpellingOf(surface.sweeps().values[shape.sweep][key])) {
          described.insert(described.begin(), own);
        }
      }
    }
  }
  return described;
}

}  // namespace

bool meetsConditions(const ShapeQueries& queries, int64_t query,
                     const std::vector<Assignment>& conditions) {
  return std::ranges::all_of(conditions, [&](const Assignment& condition) {
    const std::vector<Assignment> own = queries.cellsOf(query, {condition.first});
    return own.empty() || plainSpellingOf(own.front().second) == plainSpellingOf(condition.second);
  });
}

std::optional<double> roundestSizeIn(double from, double to) {
  for (int exponent = to >= 1 && std::isfinite(to) ? std::ilogb(to) : -1; exponent >= 0;
       --exponent) {
    if (const double size = std::ldexp(std::floor(std::ldexp(to, -exponent)), exponent);
        size >= from) {
      return size;
    }
  }
  return std::nullopt;
}

std::vector<Proposal> proposeMeasurements(const ShapeQueries& queries,
                                          const std::vector<ShapeAnswer>& answers,
                                          const std::function<bool(int64_t query)>& isWanted,
                                          size_t most) {
  std::vector<Proposal> needy;
  for (int64_t query = 0; query < std::ssize(answers); ++query) {
    const ShapeAnswer& answer = answers[query];
    if (!answer.estimate.isMeasured() && !(answer.refusal && answer.refusal->isOfQuery()) &&
        isWanted(query)) {
      needy.push_back(
          {.query = query, .isMiss = answer.estimate.isMiss(), .reach = answer.reach()});
    }
  }
  std::ranges::stable_sort(needy, std::greater(),
                           [](const Proposal& each) { return std::pair(each.isMiss, each.reach); });

  std::vector<Proposal> proposals;
  std::map<std::vector<Assignment>, size_t> placeOfShape;
  for (const Proposal& proposal : needy) {
    std::vector<Assignment> shape =
        shapeToMeasure(queries, proposal.query, answers[proposal.query]);
    if (const auto known = placeOfShape.find(shape); known != placeOfShape.end()) {
      ++proposals[known->second].queryCount;
    } else if (proposals.size() < most) {
      placeOfShape[shape] = proposals.size();
      proposals.emplace_back(proposal).shape = std::move(shape);
    }
  }
  return proposals;
}

std::string needText(const Proposal& proposal) {
  if (!std::isfinite(proposal.reach)) {
    return proposal.isMiss ? "no answer" : "no range";
  }
  return "±" + errorText(std::expm1(proposal.reach));
}

}  // namespace batchscope::profiling
