#pragma once

// One table against its counterpart in another version, or on another device. Rows pair by their
// shape, whatever kernel served them. A ratio is the second table's time over the first one's.

#include <memory>
#include <string>
#include <vector>

#include "engine/profiling/profile.h"

namespace batchscope::profiling {

struct CurvePair {
  /// These are the second table's rows with the curve's shape, from all its kernels.
  std::shared_ptr<const PointSet> other;
  int64_t otherCurve = 0;  ///< One of the paired rows lies on this curve of the second table.
  std::vector<double> xs;  ///< The curve's rows at these sizes have been paired.
  std::vector<double> ratios;
  double leastRatio = 0;
  double medianRatio = 0;
  double mostRatio = 0;
};

/// The paired rows that have one value of one key.
struct KeyGroup {
  std::string name() const { return column + "=" + value; }

  std::string column;
  std::string value;
  int64_t rows = 0;
  double ratio = 0;  ///< It is their median.
  std::vector<int64_t> curves;
};

/// The shapes of one table that have no counterpart.
struct Unpaired {
  /// These are the values of keys and axes that no paired row has, the most frequent first. Their
  /// ratios are 0.
  std::vector<KeyGroup> groups;
  std::vector<std::vector<Assignment>> firstShapes;
  int64_t rows = 0;
  int64_t unusableRows = 0;  ///< These are bad or have no time, and are not among `rows`.
};

/// The comparison of two tables. Only `other` points into one of them.
struct TablePair {
  std::string name;
  bool hasCounterpart = false;
  const Table* other = nullptr;  ///< It is the counterpart, as long as that is kept in memory.

  /// These describe the keys and kernels that the pairing ignored, such as one that only one table
  /// has.
  std::vector<std::string> differences;
  std::vector<std::optional<CurvePair>> curves;  ///< There is one for each of the first table's.

  /// The slowest comes first. If no key has two values, all rows are one group.
  std::vector<KeyGroup> groups;
  /// Of all sizes on all axes, this one is the slowest. It shows what a key's median hides.
  std::optional<KeyGroup> slowestSize;
  int64_t paired = 0;
  double ratio = 0;  ///< It is the median over all paired rows.
  std::array<Unpaired, 2> unpaired;

  /// This counts the first table's rows that stay unpaired because several of the second could be
  /// meant, or the other way round.
  int64_t ambiguous = 0;
};

/// Says in a few sentences by what the rows were paired, and which have no counterpart.
std::vector<std::string> sentencesOnUnpaired(const TablePair& pair);

/// Returns one of a group's longest curves, whose ratio is nearest to that of the group.
int64_t typicalCurveOf(const TablePair& pair, const KeyGroup& group);

TablePair pairTables(const Table& first, const Table& second);

}  // namespace batchscope::profiling
