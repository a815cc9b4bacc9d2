#include "engine/bev/compute.h"

#include <cmath>

#include <fmt/format.h>

#include "engine/bev/plan.h"
#include "engine/core/error.h"
#include "engine/core/json_writer.h"
#include "engine/core/memory.h"
#include "engine/report/json.h"
#include "kernels/bev/tables.h"
#include "kernels/bev/value_faults.h"

namespace batchscope::bev {
namespace {

int64_t chosenCell(const Settings& settings, const Grid& grid) {
  const std::vector<double> given = settings.numbers(cellOption);
  const Shape sizes{grid.samples, grid.z, grid.y, grid.x};
  int64_t cell = 0;
  for (size_t axis = 0; axis < sizes.size(); ++axis) {
    const double index = given.at(axis);
    if (index < 0 || index >= static_cast<double>(sizes[axis]) || index != std::floor(index)) {
      fail("--cell {} is outside the grid, whose B,Z,Y,X are {}. Count from 0.",
           settings.text(cellOption), fmt::join(sizes, ","));
    }
    cell = cell * sizes[axis] + static_cast<int64_t>(index);
  }
  return cell;
}

std::vector<NamedTensor> rankTensors(Device& device, const Problem& problem) {
  const auto narrowed = [&](const Buffer<const int64_t>& values) {
    return Tensor(DType::Int32, {values.size()}, toInt32(device, values).download(device));
  };
  // Reading changes no sound rank, so supplied int32 ranks are passed on as they are.
  const auto ranksOf = [&](const Given& given, const Buffer<const int64_t>& values) {
    return given && given->tensor.dtype() == DType::Int32 ? given->tensor.reshaped({values.size()})
                                                          : narrowed(values);
  };
  const PoolingInput& input = problem.input;
  const Operands& operands = problem.operands;
  const Grid& grid = operands.sizes.grid;
  return {{"ranks_depth", ranksOf(input.ranksDepth, operands.ranks.depth)},
          {"ranks_feat", ranksOf(input.ranksFeat, operands.ranks.feat)},
          {"ranks_bev", ranksOf(input.ranksBev, operands.ranks.bev)},
          {"interval_starts", narrowed(operands.intervals.starts)},
          {"interval_lengths", narrowed(operands.intervals.lengths)},
          {"cell_count", narrowed(countInBins(device, operands.ranks.bev, 1, grid.cells()))
                             .reshaped({grid.samples, grid.z, grid.y, grid.x})}};
}

void pool(const Context& context, const Problem& problem, Output output, Computed& result) {
  Device& device = context.device;
  const PoolingInput& input = problem.input;
  const Operands& operands = problem.operands;
  context.progress.report("Pooling", 0.5);
  std::optional<Sums> halfSums;
  if (input.settings.text(accumulateOption) == "fp16") {
    requireSummableIntervals(device, problem);
    const Groups groups = groupByCell(device, operands, input.mode());
    const Terms terms = forwardTerms(operands);
    halfSums = sumTerms(device, groups, terms, Accumulation::Float16);
    result.largestHalfError =
        largestSize(device, sumTermsExactly(device, groups, terms).values, halfSums->values);
  }
  if (output == Output::Summary) {
    return;
  }
  const Plan plan(device, problem);
  if (halfSums) {
    const Buffer<const float> values = spreadSums(device, *halfSums, plan.outputArrangement());
    result.tensors.push_back(
        {"output", Tensor(DType::Float32, plan.outputShape(), values.download(device))});
  } else {
    result.tensors.push_back(plan.forward(device, operands.depth, operands.feat));
  }
  if (input.gradOut) {
    context.progress.report("Computing the gradients", 0.8);
    std::ranges::move(
        plan.backward(device, operands.depth, operands.feat, context.load(input.gradOut->tensor)),
        std::back_inserter(result.tensors));
  }
}

void writeContributor(JsonWriter& json, const Contributor& contributor, int64_t cameras) {
  json.beginObject();
  json.key("point").integer(contributor.point);
  json.key("camera").integer(contributor.source.image % cameras);
  json.key("bin").integer(contributor.source.bin);
  json.key("row").integer(contributor.source.row);
  json.key("col").integer(contributor.source.column);
  if (contributor.weight) {
    json.key("weight").number(*contributor.weight);
  }
  json.endObject();
}

}  // namespace

std::string Computed::toJson() const {
  JsonWriter json = JsonWriter::report();
  summary.writeJson(json);
  if (largestHalfError) {
    json.key("max_abs_error").number(*largestHalfError);
  }
  if (cell) {
    json.key("cell").beginObject();
    json.key("rank").integer(*cell);
    json.key("contributors").beginArray();
    for (const Contributor& contributor : contributors) {
      writeContributor(json, contributor, summary.sizes.frustum.cameras);
    }
    json.endArray();
    json.endObject();
  }
  writeFindings(json, findings);
  return json.finish();
}

Computed computePooling(const Context& context, const intake::Batch& batch, Output output) {
  Device& device = context.device;
  const Problem problem = problemToPool(context, batch);
  Computed result{summarise(device, problem), problem.verdicts.findings};
  const Sizes& sizes = problem.sizes();
  if (batch.settings.has(cellOption) && sizes.grid.cells() > 0) {
    const int64_t cell = chosenCell(batch.settings, sizes.grid);
    if (result.isSound()) {
      result.cell = cell;
      result.contributors = PointList(device, problem).contributorsOf(cell);
    }
  }
  if (!result.isSound()) {
    return result;
  }

  if (output == Output::Tensors) {
    constexpr int64_t bytesPerCell = 20;
    requireMemory(sizes.grid.cells(), bytesPerCell + int64_t{sizeof(float)} * sizes.channels,
                  "The output");
    result.tensors = rankTensors(device, problem);
  }
  if (problem.input.depth) {
    pool(context, problem, output, result);
  }
  return result;
}

}  // namespace batchscope::bev
