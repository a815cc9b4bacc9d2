#include "engine/profiling/queries/nearest.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "engine/profiling/queries/search.h"

namespace batchscope::profiling {
namespace {

// A distance of 1 stands for sizes that differ by a factor of e. A size that could be interpolated
// counts for little.
constexpr double runningWeight = 0.1;
constexpr double otherKindDistance = 0.5;
constexpr double otherRankDistance = 20;

double sizeDistance(int64_t a, int64_t b) {
  return std::abs(std::log1p(std::abs(static_cast<double>(a))) -
                  std::log1p(std::abs(static_cast<double>(b))));
}

double operandDistance(const Operand& wanted, const Operand& stored, bool runs) {
  const Sizes a = core(wanted.shape);
  const Sizes b = core(stored.shape);
  double distance = (a.size() == b.size() ? 0 : otherRankDistance) +
                    (wanted.dtype == stored.dtype ? 0 : otherKindDistance);
  for (size_t axis = 0; axis < std::min(a.size(), b.size()); ++axis) {
    distance += sizeDistance(a[axis], b[axis]) * (runs && axis == 0 ? runningWeight : 1);
  }
  return distance;
}

/// A row, as the need that it would have matched.
struct Likeness {
  double distance = 0;
  Need need;
};

std::optional<Likeness> likenessOf(const KernelRow& row, const ComputeNeed& need) {
  ComputeNeed stored{.inputs = row.inputs, .isMoe = need.isMoe, .epSize = row.epSize};
  stored.inputs.resize(std::min(std::ssize(row.inputs), need.inputCount.value_or(INT64_MAX)));
  if (stored.inputs.empty()) {
    return std::nullopt;
  }
  double distance = (stored.inputs.size() == need.inputs.size() ? 0 : otherRankDistance) +
                    (!need.isMoe || allows(row.epSize, need.epSize) ? 0 : otherKindDistance);
  for (size_t place = 0; place < std::min(stored.inputs.size(), need.inputs.size()); ++place) {
    distance += operandDistance(need.inputs[place], stored.inputs[place], place == 0);
  }
  return Likeness{distance, stored};
}

std::optional<Likeness> likenessOf(const KernelRow& row, const ElementwiseNeed& need) {
  if (row.outputs.empty()) {
    return std::nullopt;
  }
  return Likeness{operandDistance(need.output, row.outputs.front(), true),
                  ElementwiseNeed{row.outputs.front()}};
}

std::optional<Likeness> likenessOf(const KernelRow& row, const AttentionNeed& need) {
  const std::optional<QShape> q =
      row.inputs.empty() ? std::nullopt : readQShape(row.inputs[0].shape, need.q.headSize);
  if (!q) {
    return std::nullopt;
  }
  const AttentionNeed stored{*q,
                             row.inputs[0].dtype,
                             row.length.value_or(0),
                             row.sparseMode.value_or(need.sparseMode),
                             row.keyHeads.value_or(need.keyHeads),
                             row.layout};
  double distance = sizeDistance(q->tokens, need.q.tokens) + sizeDistance(q->heads, need.q.heads) +
                    sizeDistance(q->headSize, need.q.headSize) +
                    sizeDistance(stored.keyHeads, need.keyHeads) +
                    runningWeight * sizeDistance(stored.length, need.length);
  for (const bool agrees : {stored.dtype == need.dtype, stored.sparseMode == need.sparseMode,
                            allows(row.layout, need.layout)}) {
    distance += agrees ? 0 : otherKindDistance;
  }
  return Likeness{distance, stored};
}

std::optional<Likeness> likenessOf(const KernelRow& row, const CommunicationNeed& need) {
  const CommunicationNeed stored{row.messageBytes.value_or(0), row.devices.value_or(0), row.tier};
  return Likeness{sizeDistance(stored.devices, need.devices) +
                      runningWeight * sizeDistance(stored.bytes, need.bytes) +
                      (allows(row.tier, need.tier) ? 0 : otherKindDistance),
                  stored};
}

}  // namespace

std::vector<NearRow> nearestRows(const Profile& profile, const Answer& answer) {
  constexpr size_t mostRows = 3;
  const bool missedOnSizes = answer.miss == Miss::ShapeMismatch || answer.miss == Miss::OutOfRange;
  if (!answer.asked || !missedOnSizes) {
    return {};
  }
  std::multimap<double, NearRow> best;
  for (const Table* table : profile.usableTablesOf(answer.asked->kernels)) {
    for (const KernelRow& row : table->kernelRows->all) {
      const std::optional<Likeness> like = std::visit(
          [&row](const auto& need) { return likenessOf(row, need); }, answer.asked->need);
      if (like && (best.size() < mostRows || like->distance < best.rbegin()->first)) {
        best.emplace(like->distance,
                     NearRow{table->name, row.number, row.microseconds, needText(like->need)});
      }
      if (best.size() > mostRows) {
        best.erase(std::prev(best.end()));
      }
    }
  }
  std::vector<NearRow> rows;
  rows.reserve(best.size());
  for (const auto& [distance, row] : best) {
    rows.push_back(row);
  }
  return rows;
}

}  // namespace batchscope::profiling
