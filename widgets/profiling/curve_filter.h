#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/profiling/profile.h"

namespace batchscope::widgets {

struct CurveFilter {
  bool isEmpty() const { return words.empty() && values.empty(); }

  /// Returns whether it lets a curve with these values of the table's keys through.
  bool passes(const profiling::Table& table, const std::vector<std::string>& key) const;

  /// Returns the curves that pass, or nothing if the table itself is hidden.
  std::optional<std::vector<int64_t>> curvesPassing(const profiling::Table& table) const;

  bool operator==(const CurveFilter&) const = default;

  /// Each word must be a whole KEY=VALUE of the curve, or a part of one or of the table's name.
  std::string words;
  /// Each value applies only to tables that have its key.
  std::map<std::string, std::string> values;
};

}  // namespace batchscope::widgets
