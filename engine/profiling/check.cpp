#include "engine/profiling/check.h"

#include <algorithm>

#include <fmt/core.h>

#include "engine/core/text.h"
#include "engine/profiling/rules/families.h"

namespace batchscope::profiling {
namespace {

bool isTableOfSomeOp(const Table& table, const Mapping& mapping) {
  for (const auto& [op, entry] : mapping.entries) {
    for (const std::vector<std::string>& kernels : entry.kernelLists()) {
      if (std::ranges::count(kernels, table.name) > 0) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace

void TableCheck::skipPart(const RuleList& skipped, std::string_view part, std::string_view lack) {
  collector_.skip(skipped, lack);
  if (missed_.empty()) {
    missed_ = part;
  }
}

void TableCheck::skipGapsOf(const Table& table, const Profile& profile) {
  if (table.isUsable() && table.sheet && table.sheet->rowCount() == 0 &&
      (profile.layout != Layout::Database || isTableOfSomeOp(table, profile.mapping))) {
    skipPart(
        curveRules(), "empty tables",
        fmt::format("rows in {}, which has only a header and so answers no query", table.name));
  }
  if (!table.unplacedRows.empty()) {
    skipPart(curveRules(), "rows without inputs or a length",
             fmt::format("inputs and an avg_seq_len of 0 or more in {} of {}, the first in {}",
                         counted(std::ssize(table.unplacedRows), "row"), table.name,
                         table.sheet->placeOf(table.unplacedRows.front())));
  }
}

void TableCheck::skipLeftOutOf(const Profile& shelf) {
  if (!shelf.leftOut.empty()) {
    skipPart({&rules::ofDefect(Defect::BadTable)}, "skipped files and folders",
             "a look into " + listed(shelf.leftOut, 3));
  }
}

void TableCheck::add(const Context& context, const Profile& profile) {
  const std::vector<uint8_t> faults = faultsOfPoints(profile, batchOfCurves(context, profile));
  std::span<const uint8_t> remaining = faults;
  if (profile.tables.empty() || std::ranges::any_of(profile.tables, &Table::isBenchmark)) {
    longestBenchmark_ = longestBenchmark_.value_or(0);
  }
  for (const Table& table : profile.tables) {
    checkTable(table, collector_);
    checkCurves(table, remaining, collector_);
    checkCollection(table, collector_);
    skipGapsOf(table, profile);
    remaining = remaining.subspan(table.pointCount());
    for (const Curve& curve : table.curves) {
      if (table.isBenchmark()) {
        longestBenchmark_ = std::max(longestBenchmark_.value_or(0), curve.set.points.size());
      }
    }
  }
  if (!profile.isOneTableChosen) {
    checkMapping(profile, collector_);
  }
}

Verdicts TableCheck::finish() {
  skipCurveRules(longestBenchmark_, collector_);
  return collector_.finish();
}

}  // namespace batchscope::profiling
