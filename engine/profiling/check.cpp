#include "engine/profiling/check.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "engine/core/text.h"
#include "engine/profiling/rules.h"

namespace batchscope::profiling {
namespace {

/// The rows of one table that break one rule, and what is wrong with the lowest.
class Offences {
 public:
  explicit Offences(const Rule& rule) : rule_(&rule) {}

  template <class Describe>
  void add(int64_t row, const Describe& describe) {
    if (row < lowest_) {
      lowest_ = row;
      first_ = describe();
    }
    rows_.push_back(row);
  }

  void report(const Table& table, std::vector<Finding>& findings) {
    if (rows_.empty()) {
      return;
    }
    std::ranges::sort(rows_);
    Finding& finding = findings.emplace_back(*rule_);
    finding.tensor = table.name;
    finding.count = std::ssize(rows_);
    finding.row = lowest_;
    finding.offenders = HostArray<int64_t>::copyOf(rows_);
    finding.message = fmt::format(
        "Row {} (line {}) {}{}", lowest_, table.sheet->lineOf(lowest_), first_,
        rows_.size() > 1 ? fmt::format("; {} like it", counted(finding.count - 1, "more row"))
                         : "");
  }

 private:
  const Rule* rule_;
  std::vector<int64_t> rows_;
  int64_t lowest_ = INT64_MAX;
  std::string first_;
};

std::string timeAt(const Sample& sample) {
  return fmt::format("{} at {}", timeText(sample.y), numberText(sample.x));
}

struct CurveOffences {
  void addThoseOf(const PointSet& set, std::span<const uint8_t> faults) {
    const std::vector<Sample>& points = set.points;
    size_t lastSound = 0;
    for (size_t place = 0; place < points.size(); ++place) {
      const Sample& point = points[place];
      if ((faults[place] & PointFault::Outlier) != 0) {
        outliers.add(point.row, [&] {
          return fmt::format("took {}, between {} and {}", timeAt(point), timeAt(points[place - 1]),
                             timeAt(points[place + 1]));
        });
      }
      if ((faults[place] & PointFault::NonMonotone) != 0) {
        drops.add(point.row, [&] {
          return fmt::format("took {}, down from {}", timeAt(point), timeAt(points[lastSound]));
        });
      }
      if ((faults[place] & PointFault::WideGap) != 0) {
        gaps.add(point.row, [&] {
          return fmt::format("took {}, with nothing measured since {}", timeAt(point),
                             timeAt(points[place - 1]));
        });
      }
      lastSound = (faults[place] & PointFault::Outlier) != 0 ? lastSound : place;
    }
    for (const Duplicate& duplicate : set.duplicates) {
      if (duplicate.conflicts) {
        const Sample& winner = points[duplicate.place];
        conflicts.add(duplicate.sample.row, [&] {
          return fmt::format("took {}, where row {} took {}", timeAt(duplicate.sample), winner.row,
                             timeText(winner.y));
        });
      }
    }
  }

  Offences conflicts{rules::duplicateConflict};
  Offences outliers{rules::outlier};
  Offences drops{rules::nonMonotone};
  Offences gaps{rules::wideGap};
};

void checkRows(const Table& table, std::vector<Finding>& findings) {
  Offences bad(rules::badRow);
  for (const BadRow& row : table.badRows) {
    bad.add(row.row, [&row] { return "cannot be read: " + row.reason; });
  }
  bad.report(table, findings);

  Offences unmeasured(rules::unmeasuredRow);
  for (const int64_t row : table.unmeasuredRows) {
    unmeasured.add(row, [] { return "has a time that is blank or 0"; });
  }
  unmeasured.report(table, findings);
}

Finding& addFindingOn(const std::string& name, const Rule& rule, std::string message,
                      std::vector<Finding>& findings) {
  Finding& finding = findings.emplace_back(rule);
  finding.tensor = name;
  finding.message = std::move(message);
  return finding;
}

void checkMapping(const Profile& profile, std::vector<Finding>& findings) {
  std::map<std::string, std::vector<std::string>> opsLacking;
  for (const auto& [op, entry] : profile.mapping.entries) {
    if (entry.isBad) {
      addFindingOn(op, rules::badMapping, fmt::format("The entry of {} {}", op, entry.lackText()),
                   findings);
    } else if (entry.mode == Mode::Unsupported) {
      addFindingOn(op, rules::unsupportedMode,
                   fmt::format("The entry of {} has the query_mode {}", op, entry.queryMode),
                   findings);
    }
    for (const std::vector<std::string>& kernels : entry.kernelLists()) {
      if (!profile.hasAnyOf(kernels)) {
        opsLacking[kernels.front()].push_back(op);
      }
    }
  }
  for (const auto& [kernel, ops] : opsLacking) {
    addFindingOn(kernel, rules::missingTable,
                 fmt::format("There is no {}.csv for {}", kernel, listed(ops, 3)), findings)
        .count = std::ssize(ops);
  }
}

}  // namespace

Verdicts checkTables(const Context& context, const Profile& profile) {
  const std::vector<uint8_t> faults = batchOfCurves(context, profile).faults();
  std::span<const uint8_t> remaining = faults;
  Verdicts verdicts;
  size_t longestCurve = 0;
  for (const Table& table : profile.tables) {
    if (!table.isUsable()) {
      addFindingOn(table.name, rules::ofDefect(table.defect),
                   fmt::format("The table {} {}", table.name, table.defectText), verdicts.findings);
      continue;
    }
    checkRows(table, verdicts.findings);
    CurveOffences found;
    for (const Curve& curve : table.curves) {
      found.addThoseOf(curve.set, remaining);
      remaining = remaining.subspan(curve.set.points.size());
      longestCurve = std::max(longestCurve, curve.set.points.size());
    }
    for (Offences* offences : {&found.conflicts, &found.outliers, &found.drops, &found.gaps}) {
      offences->report(table, verdicts.findings);
    }
  }
  if (!profile.isOneTableChosen) {
    checkMapping(profile, verdicts.findings);
  }

  if (longestCurve < 2) {
    verdicts.unchecked = {{&rules::nonMonotone, "a curve of two points"},
                          {&rules::wideGap, "a curve of two points"}};
  }
  if (longestCurve < 3) {
    verdicts.unchecked.push_back({&rules::outlier, "a curve of three points"});
  }
  return verdicts;
}

}  // namespace batchscope::profiling
