#pragma once

// Compares the tables of two versions, or of two devices, one pair of tables at a time.

#include <memory>
#include <string>
#include <vector>

#include "engine/profiling/comparing/table_pair.h"

namespace batchscope::profiling {

struct Comparison {
  /// Returns the table with the slowest group, or null if no rows have paired.
  const TablePair* worstTable() const;

  int64_t paired() const;

  /// Returns whether the slowest group's ratio exceeds --max-ratio. Without that flag it returns
  /// false.
  bool fails(const Settings& settings) const;

  /// Returns what `diff --json` prints.
  std::string toJson(const Settings& settings) const;

  std::shared_ptr<const Profile> other;  ///< It keeps the counterparts of the tables alive.
  std::vector<TablePair> tables;         ///< There is one for each table of the first input.
  /// These tables of the first input, and of the second, have no counterpart or cannot be read.
  std::array<std::vector<std::string>, 2> unpairedTables;
};

/// Compares a profile with another. Tables pair by name, or because each is the only one of its
/// file. If `other` is an unread shelf, only the counterpart of the first profile's file is read.
Comparison compareProfiles(const Profile& profile, std::shared_ptr<const Profile> other,
                           const Settings& settings, Progress& progress);

/// Compares two inputs, of which one or both may be shelves, and holds one pair of files at a time.
/// So the result has no `other`, and no curves. Throws Error if no table has a column of --where.
Comparison compareInputs(const Profile& first, const Profile& second, const Settings& settings,
                         Progress& progress);

}  // namespace batchscope::profiling
