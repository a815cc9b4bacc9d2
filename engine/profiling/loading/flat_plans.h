#pragma once

// Which columns of a flat file are axes, keys and times.

#include <string>
#include <vector>

#include "engine/profiling/profile.h"

namespace batchscope::profiling {

/// A plan for reading one table out of a sheet.
struct FlatPlan {
  std::string name;
  Layout layout = Layout::Tidy;
  size_t x = 0;
  size_t y = 0;
  std::string unit = "ms";
  std::vector<size_t> axes;    ///< The outermost comes first, and x is among them.
  std::vector<size_t> keys;    ///< They tell curves apart, and so include all axes but x.
  std::vector<size_t> pooled;  ///< See Table::pooledColumns.
  Repeats repeats = Repeats::Earliest;
  bool isPart = false;      ///< See Table.
  bool sharesRows = false;  ///< If it is set, a row without a time may be another table's.
};

/// Returns whether a column's name, in lower case, shows its line to be a flat table's header.
bool isFlatHeaderCell(std::string_view name, const Settings& settings);

/// Tells aiconfigurator's, Vidur's and tidy tables by their columns.
Layout layoutOf(const formats::Sheet& sheet, const Settings& settings);

/// Returns a plan for each column of times in a sheet of such a layout. Throws Error for a missing
/// column.
std::vector<FlatPlan> plansFor(const std::string& stem, const formats::Sheet& sheet,
                               const Settings& settings);

/// Gives a plan its x and its axes: those of --x, or else those of a layout that the sheet has.
/// The layout's curves run along the first of `usualXs` that takes several values.
void chooseAxes(FlatPlan& plan, const formats::Sheet& sheet, const Settings& settings,
                const std::vector<std::string>& usualXs, const std::vector<std::string>& axes);

}  // namespace batchscope::profiling
