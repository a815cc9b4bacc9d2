#include "engine/profiling/queries/needs.h"

#include <algorithm>

#include <fmt/core.h>

#include "engine/core/text.h"
#include "engine/profiling/ascend.h"

namespace batchscope::profiling {
namespace {

ComputeNeed computeNeedOf(const Query& query, const OpEntry& entry) {
  ComputeNeed need{
      .inputCount = entry.inputCount, .isMoe = entry.mode == Mode::Moe, .epSize = query.epSize};
  for (const std::optional<QueryTensor>& input : query.inputs) {
    if (input && !input->shape.empty() &&
        std::ssize(need.inputs) < entry.inputCount.value_or(INT64_MAX)) {
      need.inputs.push_back(input->asOperand());
    }
  }
  if (need.inputs.empty()) {
    throw InvalidQuery{"an input that is no scalar"};
  }
  return need;
}

AttentionNeed attentionNeedOf(const Query& query) {
  const QueryTensor& q = inputAt(query, 0);
  const Shape& key = inputAt(query, 1).shape;
  if (key.size() < 2) {
    throw InvalidQuery{"a key of rank 2 or more as input 1"};
  }
  const std::optional<QShape> read = readQShape(q.shape, key.back());
  if (!read) {
    throw InvalidQuery{
        fmt::format("a Q of the shape (T,N,D), (T,N,1,D) or (T,N*{}) as input 0", key.back())};
  }
  return {*read,
          q.asOperand().dtype,
          meanLengthOf(query),
          ascend::causalSparseMode,
          key[key.size() - 2],
          ascend::layoutOfRank(q.shape.size())};
}

/// Returns the first axis of the grid on which the ranks differ, or else its last axis.
int64_t tierInGrid(const std::vector<int64_t>& ranks, Sizes grid) {
  auto [lowest, highest] = std::ranges::minmax(ranks);
  if (lowest < 0 || highest >= elementsOf(grid)) {
    throw InvalidQuery{fmt::format("ranks from 0 to {}, as the grid has", elementsOf(grid) - 1)};
  }
  int64_t tier = std::ssize(grid) - 1;
  for (int64_t axis = tier; lowest != highest; --axis) {
    tier = axis;
    lowest /= grid[axis];
    highest /= grid[axis];
  }
  return tier;
}

CommunicationNeed communicationNeedOf(const Query& query, int64_t bytes, Sizes grid) {
  if (query.rankGroup.empty()) {
    throw InvalidQuery{"a rank_group"};
  }
  CommunicationNeed need{bytes, std::ssize(query.rankGroup), query.tier};
  if (!grid.empty()) {
    need.tier = query.tier.value_or(tierInGrid(query.rankGroup, grid));
  }
  return need;
}

/// Returns the bytes of a matmul's product, which is what gets sent. A quantised matmul gives
/// 16-bit values.
int64_t bytesOfProduct(const Query& query) {
  const QueryTensor& left = inputAt(query, 0);
  const QueryTensor& right = inputAt(query, 1);
  if (left.shape.empty() || right.shape.empty()) {
    throw InvalidQuery{"two inputs that are no scalars"};
  }
  return times(times(left.shape.front(), right.shape.back()),
               std::max<int64_t>(left.dtype->bytes, 2));
}

std::vector<OpPart> partsOfComposite(const Query& query, const OpEntry& entry, Sizes grid) {
  if (ascend::hasRecipe(entry.op)) {
    return ascend::partsByRecipe(entry.op, query);
  }
  std::vector<OpPart> parts;
  for (const std::vector<std::string>& kernels : entry.kernelLists()) {
    if (ascend::isCommunication(kernels.front())) {
      parts.push_back({kernels, communicationNeedOf(query, bytesOfProduct(query), grid)});
    } else {
      parts.push_back({kernels, computeNeedOf(query, entry)});
    }
  }
  return parts;
}

Need needOfPlainOp(const Query& query, const OpEntry& entry, Sizes grid) {
  if (entry.mode == Mode::Attention) {
    return attentionNeedOf(query);
  }
  if (entry.mode == Mode::Communication) {
    const QueryTensor& message = inputAt(query, 0);
    CommunicationNeed need =
        communicationNeedOf(query, times(elementsOf(message.shape), message.dtype->bytes), grid);
    need.bytes /= entry.op == ascend::reduceScatterOp ? need.devices : 1;
    return need;
  }
  if (entry.mode == Mode::Elementwise && query.output && !query.output->shape.empty()) {
    return ElementwiseNeed{query.output->asOperand()};
  }
  return computeNeedOf(query, entry);
}

struct NeedWording {
  std::string operator()(const ComputeNeed& need) const {
    return operandsText(need.inputs) +
           (need.isMoe && need.epSize ? fmt::format(", EP size {}", *need.epSize) : "");
  }

  std::string operator()(const ElementwiseNeed& need) const {
    return "output " + operandsText({&need.output, 1});
  }

  std::string operator()(const AttentionNeed& need) const {
    return fmt::format("Q {},{},{} {}, length {}, sparse mode {}, {}{}", need.q.tokens,
                       need.q.heads, need.q.headSize, need.dtype, grouped(need.length),
                       need.sparseMode, counted(need.keyHeads, "KV head"),
                       need.layout ? ", " + *need.layout : "");
  }

  std::string operator()(const CommunicationNeed& need) const {
    return fmt::format("{} among {}{}", counted(need.bytes, "byte"),
                       counted(need.devices, "device"),
                       need.tier ? fmt::format(", tier {}", *need.tier) : "");
  }
};

}  // namespace

std::optional<QShape> readQShape(Sizes shape, int64_t headSize) {
  if (shape.size() == 3 || (shape.size() == 4 && shape[2] == 1)) {
    return QShape{shape[0], shape[1], shape.back()};
  }
  if (shape.size() == 2 && headSize > 0 && shape[1] % headSize == 0) {
    return QShape{shape[0], shape[1] / headSize, headSize};
  }
  return std::nullopt;
}

const QueryTensor& inputAt(const Query& query, size_t place, std::optional<size_t> rank) {
  if (place < query.inputs.size()) {
    const std::optional<QueryTensor>& input = query.inputs[place];
    if (input && input->shape.size() == rank.value_or(input->shape.size())) {
      return *input;
    }
  }
  throw InvalidQuery{
      fmt::format("a tensor{} as input {}", rank ? fmt::format(" of rank {}", *rank) : "", place)};
}

int64_t meanLengthOf(const Query& query) {
  const int64_t count = std::ssize(query.seqLens);
  if (count == 0) {
    throw InvalidQuery{"seq_lens"};
  }
  // Each length is divided by itself, since their sum may overflow.
  int64_t quotients = 0;
  int64_t remainders = 0;
  for (const int64_t length : query.seqLens) {
    quotients += length / count;
    remainders += length % count;
  }
  return quotients + remainders / count - (remainders % count < 0 ? 1 : 0);
}

std::vector<OpPart> partsOf(const Query& query, const OpEntry& entry, Sizes grid) {
  if (entry.mode == Mode::Composite) {
    return partsOfComposite(query, entry, grid);
  }
  return {{entry.kernelLists().front(), needOfPlainOp(query, entry, grid)}};
}

std::string needText(const Need& need) {
  return std::visit(NeedWording(), need);
}

}  // namespace batchscope::profiling
