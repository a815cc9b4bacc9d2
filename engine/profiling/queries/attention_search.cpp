#include <cstdlib>

#include "engine/profiling/queries/search.h"

namespace batchscope::profiling {
namespace {

bool isEligible(const KernelRow& row, const AttentionNeed& need, bool mayPad) {
  const std::optional<QShape> q = readQShape(row.inputs[0].shape, need.q.headSize);
  if (!q || q->heads != need.q.heads || q->headSize != need.q.headSize ||
      row.inputs[0].dtype != need.dtype) {
    return false;
  }
  const bool tokensAgree =
      q->tokens == need.q.tokens ||
      (mayPad && (pads(q->tokens, need.q.tokens) || pads(need.q.tokens, q->tokens)));
  return tokensAgree && allows(row.sparseMode, {need.sparseMode}) &&
         allows(row.keyHeads, {need.keyHeads}) && allows(row.layout, need.layout);
}

/// Calls `visit(row, length)` for each eligible row, in the table's order.
template <class Visit>
void visitEligibleRows(const AttentionNeed& need, const Table& table, bool mayPad,
                       const Visit& visit) {
  const int64_t perToken = times(need.q.heads, need.q.headSize);
  const int64_t slack = mayPad ? mostPadding : 0;
  Places places;
  for (const int64_t lastSize : {need.q.headSize, perToken}) {
    table.kernelRows->byInput.collectSized(
        places, lastSize, times(std::max<int64_t>(need.q.tokens - slack, 0), perToken),
        times(need.q.tokens + slack, perToken));
  }
  for (const KernelRow* row : table.kernelRows->at(std::move(places))) {
    const int64_t length = row->length.value_or(-1);
    if (length >= 0 && isEligible(*row, need, mayPad)) {
      visit(*row, length);
    }
  }
}

}  // namespace

std::optional<Match> findMatch(const AttentionNeed& need, const Search& search) {
  constexpr int64_t mostLengthApart = 16;
  for (const bool mayPad : search.passes()) {
    std::optional<Match> nearest;
    int64_t leastDistance = mostLengthApart + 1;
    for (const Table* table : search.tables) {
      visitEligibleRows(need, *table, mayPad, [&](const KernelRow& row, int64_t length) {
        if (std::abs(length - need.length) < leastDistance) {
          leastDistance = std::abs(length - need.length);
          nearest = Match{table, &row, 0.9, mayPad};
        }
      });
    }
    if (nearest) {
      return nearest;
    }
  }
  return std::nullopt;
}

std::vector<Candidates> findCandidates(const AttentionNeed& need, const Search& search) {
  std::vector<Candidates> sets;
  for (const bool mayPad : search.passes()) {
    for (const Table* table : search.tables) {
      Candidates& found = sets.emplace_back(Candidates{table, static_cast<double>(need.length)});
      visitEligibleRows(need, *table, mayPad,
                        [&found](const KernelRow& row, int64_t length) { found.add(length, row); });
    }
  }
  return sets;
}

}  // namespace batchscope::profiling
