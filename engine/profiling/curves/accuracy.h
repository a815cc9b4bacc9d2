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
  int64_t left = 0;  ///< This is the index, in the curve, of the point before the gap.
  double x = 0;      ///< This is the size to measure: a round one near the middle.
  /// This is the highest of the methods' values minus the lowest, divided by the linear value.
  double spread = 0;
};

struct TableAccuracy {
  const ErrorSummary& of(Method method) const { return methods.at(static_cast<size_t>(method)); }

  const Table* table = nullptr;
  int64_t heldOut = 0;
  std::array<ErrorSummary, methodCount> methods;  ///< They are zeros if no point is held out.
  std::vector<Gap> gaps;                          ///< The one with the largest spread comes first.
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

/// Returns what `accuracy --json` prints.
std::string accuracyJson(const std::vector<TableAccuracy>& accuracies);

/// Returns the methods, sorted by rising median error.
std::vector<Method> rankedMethods(const TableAccuracy& accuracy);

}  // namespace batchscope::profiling
