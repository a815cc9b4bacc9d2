#pragma once

// How wrong each method is on a table's own points.

#include <array>
#include <string>
#include <vector>

#include "engine/profiling/profile.h"

namespace batchscope::profiling {

struct ErrorSummary {
  double median = 0;
  double p90 = 0;
  double mean = 0;
};

/// A place between two points at which the methods that `auto` chooses from disagree.
struct Gap {
  int64_t curve = 0;
  int64_t left = 0;   ///< the place of the point before it
  double x = 0;       ///< where to measure: a round size near the middle
  double spread = 0;  ///< from the lowest of their values to the highest, over the linear one
};

struct TableAccuracy {
  const ErrorSummary& of(Method method) const { return methods.at(static_cast<size_t>(method)); }

  const Table* table = nullptr;
  int64_t heldOut = 0;
  std::array<ErrorSummary, methodCount> methods;  ///< zeros if nothing is held out
  std::vector<Gap> gaps;                          ///< the widest first
};

/// Measures the accuracy of each table, even an unusable one. The results point into `profile`.
std::vector<TableAccuracy> measureAccuracy(const Context& context, const Profile& profile);

/// Measures the accuracy of each table, for a caller that already has the profile's batchOfCurves.
std::vector<TableAccuracy> measureAccuracy(const Context& context, const Profile& profile,
                                           CurveBatch& batch);

/// Measures each method's errors on one table, and ranks no gaps.
TableAccuracy errorsOfTable(const Context& context, const Table& table);

/// Says that a method is far worse than `auto` on a table, or returns an empty text if it is not.
std::string warningAbout(Method method, const TableAccuracy& accuracy);

/// What `accuracy --json` prints.
std::string accuracyJson(const std::vector<TableAccuracy>& accuracies);

/// The methods by rising median error.
std::vector<Method> rankedMethods(const TableAccuracy& accuracy);

}  // namespace batchscope::profiling
