#include <set>

#include "engine/profiling/queries/search.h"

namespace batchscope::profiling {
namespace {

/// Communication has one table, and no alternates.
std::vector<const KernelRow*> rowsOfGroup(const CommunicationNeed& need, const Search& search,
                                          int64_t leastBytes = 0, int64_t mostBytes = INT64_MAX) {
  const KernelRows& table = *search.tables.front()->kernelRows;
  Places places;
  table.byDevices.collect(places, need.devices, leastBytes, mostBytes);
  std::vector<const KernelRow*> rows = table.at(std::move(places));
  std::erase_if(rows, [&need](const KernelRow* row) { return !allows(row->tier, need.tier); });
  return rows;
}

}  // namespace

std::optional<Match> findMatch(const CommunicationNeed& need, const Search& search) {
  const std::vector<const KernelRow*> rows = rowsOfGroup(need, search, need.bytes, need.bytes);
  return rows.empty() ? std::nullopt
                      : std::optional(Match{search.tables.front(), rows.front(), 0.9});
}

std::vector<Candidates> findCandidates(const CommunicationNeed& need, const Search& search) {
  Candidates found{search.tables.front(), static_cast<double>(need.bytes)};
  for (const KernelRow* row : rowsOfGroup(need, search)) {
    found.add(row->messageBytes.value_or(0), *row);
  }
  return {found};
}

std::vector<int64_t> tiersFor(const CommunicationNeed& need, const Search& search) {
  std::set<int64_t> tiers;
  for (const KernelRow* row : rowsOfGroup(need, search)) {
    if (row->tier) {
      tiers.insert(*row->tier);
    }
  }
  return {tiers.begin(), tiers.end()};
}

}  // namespace batchscope::profiling
