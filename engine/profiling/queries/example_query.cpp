#include "engine/profiling/queries/example_query.h"

#include <algorithm>
#include <cmath>

#include "engine/profiling/ascend.h"

namespace batchscope::profiling {
namespace {

/// A row, and a size between it and the point before it.
struct Model {
  const KernelRow* row = nullptr;
  int64_t size = 0;
  const KernelRows* among = nullptr;
};

size_t examplePlaceOn(const Curve& curve) {
  return curve.set.points.size() * 3 / 4;
}

std::optional<Model> modelIn(const Profile& profile, const std::vector<std::string>& kernels,
                             const Curve* preferred) {
  std::optional<Model> model;
  for (const Table* table : profile.usableTablesOf(kernels)) {
    for (const Curve& curve : table->curves) {
      if (model && &curve != preferred) {
        continue;
      }
      const Sample& above = curve.set.points[examplePlaceOn(curve)];
      const double size = std::min(exampleSizeOn(curve), double{INT32_MAX});
      model = {
          &*std::ranges::lower_bound(table->kernelRows->all, above.row, {}, &KernelRow::number),
          std::llround(size), table->kernelRows.get()};
    }
  }
  return model;
}

QueryTensor tensorLike(const Operand& operand) {
  const auto named = std::ranges::find(queryDtypes(), operand.dtype, &QueryDtype::inTables);
  return {operand.shape, named != queryDtypes().end() ? &*named : &queryDtypes().front()};
}

/// Returns the operands as tensors, and gives the first one this size along its curve. Unless
/// `firstAlone` is set, the tensors that have the first one's shape get the size too.
std::vector<std::optional<QueryTensor>> resized(const std::vector<Operand>& operands, int64_t size,
                                                bool firstAlone) {
  std::vector<std::optional<QueryTensor>> tensors;
  for (const Operand& operand : operands) {
    QueryTensor tensor = tensorLike(operand);
    const Sizes running = core(operand.shape);
    if (tensors.empty() || (!firstAlone && areEqual(running, core(operands.front().shape)))) {
      tensor.shape[operand.shape.size() - running.size()] = size;
    }
    tensors.emplace_back(std::move(tensor));
  }
  return tensors;
}

void askForAttention(Query& query, const Model& model) {
  QueryTensor q = tensorLike(model.row->inputs.front());
  const Shape key{model.size, model.row->keyHeads.value_or(1), q.shape.back()};
  query.inputs = {q, QueryTensor{key, q.dtype}};
  query.seqLens = {model.size};
}

void askForCommunication(Query& query, const Model& model) {
  constexpr int64_t mostRanks = 1 << 16;
  const int64_t devices = std::clamp<int64_t>(model.row->devices.value_or(1), 1, mostRanks);
  for (int64_t rank = 0; rank < devices; ++rank) {
    query.rankGroup.push_back(rank);
  }
  // A tier that is not needed would only be in the way of another rank group.
  const bool hasRivalTier = std::ranges::any_of(model.among->all, [&model](const KernelRow& row) {
    return row.devices == model.row->devices && row.tier != model.row->tier;
  });
  query.tier = hasRivalTier ? model.row->tier : std::nullopt;
  if (query.inputs.empty()) {
    const QueryDtype& dtype = queryDtypes().front();
    const int64_t shares = query.op == ascend::reduceScatterOp ? devices : 1;
    query.inputs = {QueryTensor{{model.size / dtype.bytes * shares}, &dtype}};
  }
}

}  // namespace

double exampleSizeOn(const Curve& curve) {
  const size_t place = examplePlaceOn(curve);
  const double below = curve.set.points[std::max<size_t>(place, 1) - 1].x;
  const double above = curve.set.points[place].x;
  // The exact middle is avoided, since it is too often the edge of a tile.
  const double size = std::lerp(below, above, 0.4);
  return above - below >= 1 ? std::round(size) : size;
}

const OpEntry* opUsing(const Profile& profile, std::string_view table) {
  const OpEntry* best = nullptr;
  int bestRank = 0;
  for (const auto& [op, entry] : profile.mapping.entries) {
    for (const std::vector<std::string>& kernels : entry.kernelLists()) {
      const bool usesIt = std::ranges::count(kernels, table) > 0;
      const int rank = (profile.hasAnyOf(kernels) ? 1 : 0) + (usesIt ? 4 : 0) +
                       (usesIt && entry.mode != Mode::Composite ? 2 : 0);
      if (rank > bestRank) {
        best = &entry;
        bestRank = rank;
      }
    }
  }
  return best;
}

TypedQuery exampleFor(const Profile& profile, const OpEntry& entry, const Curve* preferred) {
  if (entry.mode == Mode::Composite && ascend::hasRecipe(entry.op)) {
    return {.op = entry.op,
            .inputs = std::string(ascend::exampleInputsOf(entry.op)),
            .seqLens = "4096"};
  }
  Query query{.op = entry.op};
  for (const std::vector<std::string>& kernels : entry.kernelLists()) {
    const std::optional<Model> model = modelIn(profile, kernels, preferred);
    if (!model) {
      continue;
    }
    const KernelRow& row = *model->row;
    if (row.messageBytes &&
        (entry.mode == Mode::Communication || ascend::isCommunication(kernels.front()))) {
      askForCommunication(query, *model);
    } else if (entry.mode == Mode::Attention && !row.inputs.empty()) {
      askForAttention(query, *model);
    } else {
      query.inputs = resized(row.inputs, model->size, ascend::traitsOf(kernels.front()).isMatmul);
      query.epSize = row.epSize;
      if (entry.mode == Mode::Elementwise && !row.outputs.empty()) {
        query.output = resized(row.outputs, model->size, true).front();
      }
    }
  }
  TypedQuery typed = TypedQuery::of(query);
  typed.inputs = typed.inputs.empty() ? "128,4096" : typed.inputs;
  return typed;
}

}  // namespace batchscope::profiling
