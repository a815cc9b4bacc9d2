#include "engine/bev/plan.h"

#include "engine/core/error.h"
#include "engine/core/memory.h"
#include "kernels/bev/tables.h"
#include "kernels/common/rows.h"
#include "kernels/device/algorithms.h"

namespace batchscope::bev {
namespace {

void requireShape(std::string_view name, const Tensor& tensor, const Shape& planned) {
  if (tensor.shape() != planned) {
    fail("{} is {}, and the plan was made for {}. Make a plan for these tensors.", name,
         shapeText(tensor.shape()), shapeText(planned));
  }
}

}  // namespace

Bags bagsOfCells(Device& device, const Operands& operands, Mode mode, int64_t sample) {
  if (mode != Mode::Points) {
    requireMemory(reduce(device, operands.intervals.lengths, Reduction::Sum), sizeof(TermRanks),
                  "Listing the points of the intervals");
  }
  const Grid& grid = operands.sizes.grid;
  return makeBags(device, groupByCell(device, operands, mode, sample), operands.ranks.depth,
                  operands.ranks.feat, sample == everySample ? 0 : sample * grid.cellsPerSample(),
                  sample == everySample ? grid.cells() : grid.cellsPerSample());
}

GradientPlan::GradientPlan(Device& device, const Operands& operands,
                           const Buffer<const int64_t>& cells)
    : sizes_(operands.sizes),
      cells_(cells.download(device)),
      sources_(operands.ranks.depth.download(device)),
      pixels_(operands.ranks.feat.download(device)) {
  const Ranks& ranks = operands.ranks;
  const Buffer<const int64_t> places = placesAmong(device, cells, ranks.bev, sizes_.grid.cells());
  placesOfCells_ = places.download(device);
  const Sorted byPixel = sortedBy(device, ranks.feat);
  bagsOfPixels_ =
      makeBags(device, groupIntervals(device, byPixel.keys, runsOf(device, byPixel.keys)),
               gather(device, ranks.depth, byPixel.indices),
               gather(device, places, byPixel.indices), 0, sizes_.frustum.pixels());
}

GradientPlan::Gradients GradientPlan::run(Device& device, const Buffer<const float>& depth,
                                          const Buffer<const float>& feat,
                                          const StoredElements& gradOut) const {
  const Buffer<const float> grads =
      pickRows(device, gradOut, sizes_.gradOutArrangement(), upload(device, cells_));
  const DotTerms dots{upload(device, placesOfCells_), upload(device, pixels_), grads, feat,
                      sizes_.channels};
  return {sumTermsByKey(device, upload(device, sources_), dots, sizes_.frustum.points()),
          poolBags(device, bagsOfPixels_, depth, grads, sizes_.featArrangement())};
}

Plan::Plan(Device& device, const Problem& problem)
    : sizes_(problem.sizes()),
      depthShape_(problem.input.depth->tensor.shape()),
      featShape_(problem.input.feat->tensor.shape()) {
  const PoolingInput& input = problem.input;
  const auto& [b, z, y, x] = sizes_.grid;
  const int64_t c = sizes_.channels;
  const bool collapses = input.settings.isOn(collapseOption);
  outputShape_ = collapses ? Shape{b, z * c, y, x} : Shape{b, c, z, y, x};
  arrangement_ = {sizes_.grid, c, collapses ? "bzcyx" : channelsFirst};
  requireMemory(sizes_.grid.cells(), int64_t{sizeof(int64_t)} + int64_t{sizeof(float)} * c,
                "The output");
  requireSummableIntervals(device, problem);
  bags_ = bagsOfCells(device, problem.operands, input.mode());
  if (input.gradOut) {
    gradOutShape_ = input.gradOut->tensor.shape();
    gradients_.emplace(device, problem.operands, problem.ownCells.keys);
  }
}

Plan Plan::of(const Context& context, const intake::Batch& batch) {
  const Problem problem = problemToPool(context, batch);
  if (problem.isBlocked) {
    fail("cannot be pooled until this is mended: {}.", problem.verdicts.findings.front().message);
  }
  if (!problem.input.depth) {
    fail("has no depth and feat. A plan needs their shapes, so give any values for them.");
  }
  if (batch.settings.text(accumulateOption) == "fp16") {
    fail("is to be summed in float16, while a plan sums in float32. Use bev for that.");
  }
  return {context.device, problem};
}

std::vector<NamedTensor> Plan::pool(const Context& context, const Tensor& depth, const Tensor& feat,
                                    const std::optional<Tensor>& gradOut) const {
  requireShape("depth", depth, depthShape_);
  requireShape("feat", feat, featShape_);
  Device& device = context.device;
  const Buffer<const float> weights = toFloat32(device, context.load(depth));
  const Buffer<const float> table = loadFeat(context, feat, sizes_);
  std::vector<NamedTensor> tensors{forward(device, weights, table)};
  if (gradOut) {
    requireShape("grad_out", *gradOut, gradOutShape_.empty() ? gradOut->shape() : gradOutShape_);
    std::ranges::move(backward(device, weights, table, context.load(*gradOut)),
                      std::back_inserter(tensors));
  }
  return tensors;
}

NamedTensor Plan::forward(Device& device, Span<const float> depth, Span<const float> feat) const {
  return {"output", Tensor(DType::Float32, outputShape_,
                           poolBags(device, bags_, depth, feat, arrangement_).download(device))};
}

std::vector<NamedTensor> Plan::backward(Device& device, const Buffer<const float>& depth,
                                        const Buffer<const float>& feat,
                                        const StoredElements& gradOut) const {
  if (!gradients_) {
    fail("The plan was made without a grad_out, so it does not know how one is laid out.");
  }
  const GradientPlan::Gradients found = gradients_->run(device, depth, feat, gradOut);
  return {{"grad_depth", Tensor(DType::Float32, depthShape_, found.depth.download(device))},
          {"grad_feat", Tensor(DType::Float32, featShape_, found.feat.download(device))}};
}

}  // namespace batchscope::bev
