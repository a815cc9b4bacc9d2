#pragma once

// Which measurements would help the user's own shapes most.

#include <functional>
#include <string>
#include <vector>

#include "engine/profiling/estimates/shape_answers.h"

namespace batchscope::profiling {

struct Proposal {
  std::vector<Assignment> shape;  ///< Its sizes are round, and near those of the query.
  int64_t query = 0;              ///< Of the queries that it serves, this one ranks first.
  int64_t queryCount = 1;
  bool isMiss = false;
  double reach = 0;  ///< See ShapeAnswer.
};

/// Returns the whole number in [from, to] that is divisible by the highest power of two, if there
/// is any.
std::optional<double> roundestSizeIn(double from, double to);

/// Returns whether none of a query's cells contradicts these conditions.
bool meetsConditions(const ShapeQueries& queries, int64_t query,
                     const std::vector<Assignment>& conditions);

/// Ranks the queries that `isWanted` takes: the misses first, and then those with the widest
/// ranges. Queries whose shapes were measured are left out.
std::vector<Proposal> proposeMeasurements(const ShapeQueries& queries,
                                          const std::vector<ShapeAnswer>& answers,
                                          const std::function<bool(int64_t query)>& isWanted,
                                          size_t most);

/// Returns a text such as "±12%", or why there is no range.
std::string needText(const Proposal& proposal);

}  // namespace batchscope::profiling
