#include "engine/scan/first_rows.h"

#include "engine/dataset/dataset.h"
#include "engine/scan/feed.h"

namespace batchscope::scan {
namespace {

/// Returns the first rows, up to the one with which they reach `tokens`. Chunks without tokens are
/// left out, so the rows may not have the numbers that they have in the split.
AlignedRows rowsUpTo(const Split& split, const ColumnPlan& plan, int64_t tokens) {
  Feed feed(split, plan, plan.request(), dataset::allRows);
  std::vector<AlignedRows> parts;
  while (tokens > 0) {
    const std::optional<AlignedRows> rows = feed.next();
    if (!rows) {
      break;
    }
    if (rows->tokens() > 0) {
      parts.push_back(
          rows->part({rows->rowOf(0), rows->rowOf(std::min(tokens, rows->tokens()) - 1) + 1}));
      parts.back().lines.clear();
      tokens -= parts.back().tokens();
    }
  }
  return parts.empty() ? AlignedRows() : joinRows(parts);
}

bool haveOneLength(const AlignedRows& rows) {
  const HostArray<int64_t> offsets = rows.sampleOffsets();
  const auto samples = std::views::iota(int64_t{1}, offsets.size());
  return std::ranges::all_of(samples,
                             [&](int64_t end) { return offsets[end] == end * offsets[1]; });
}

std::vector<Finding> findLookalikeColumns(const Split& split, const ColumnPlan& plan,
                                          bool mayBePadded) {
  constexpr int64_t tokensToTellBy = 16384;
  if (plan.spares.empty()) {
    return {};
  }
  ColumnPlan withSpares = plan;
  std::ranges::copy(plan.spares, std::back_inserter(withSpares.slots));
  withSpares.defects.clear();
  const AlignedRows rows = rowsUpTo(split, withSpares, tokensToTellBy);
  std::vector<Finding> findings =
      rows.tokens() > 0 ? checkFewRows(split, withSpares, rows, {mayBePadded}).verdicts.findings
                        : std::vector<Finding>();
  std::erase_if(findings,
                [](const Finding& finding) { return finding.rule->id != "packing.unjudged"; });
  return findings;
}

}  // namespace

FirstRows readFirstRows(const Split& split, const ColumnPlan& plan) {
  constexpr int64_t fewTokens = 4096;
  const AlignedRows rows = rowsUpTo(split, plan, tokensThatSettle);
  if (rows.tokens() == 0) {
    return {};
  }
  const bool mayBePadded = plan.listsStarts || (!split.info().isBareText && haveOneLength(rows));
  const packing::CheckedBatch checked = checkFewRows(split, plan, rows, {mayBePadded});
  return {rows.part({rows.firstRow, rows.rowOf(std::min(fewTokens, rows.tokens()) - 1) + 1}).copy(),
          mayBePadded,
          {checked.conventions, checked.census},
          findLookalikeColumns(split, plan, mayBePadded)};
}

}  // namespace batchscope::scan
