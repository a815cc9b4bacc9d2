#include "engine/bev/sample_tables.h"

#include "engine/core/error.h"
#include "engine/core/memory.h"
#include "engine/core/text.h"
#include "kernels/bev/tables.h"
#include "kernels/common/rows.h"

namespace batchscope::bev {

SampleTables::SampleTables(const Context& context, const BevView& view, int64_t sample)
    : context_(context),
      device_(context.device),
      view_(view),
      sizes_(view.sizes()),
      sample_(sample),
      operands_(view.points.upload(context.device)) {
  constexpr int64_t bytesPerCell = 96;
  constexpr int64_t bytesPerValue = 12;
  requireMemory(sizes_.grid.cellsPerSample(), bytesPerCell + bytesPerValue * sizes_.channels,
                "The map");
  if (sizes_.grid.cellsPerSample() * sizes_.channels > mostNumbered) {
    failPastLimit(
        "One sample's output has more than {} values, which is more than the window shows.",
        grouped(mostNumbered));
  }
  // The map is walked once for each camera.
  constexpr int64_t mostCameras = 1024;
  if (sizes_.frustum.cameras > mostCameras) {
    failPastLimit(
        "A sample has {}, and the window shows at most {}. Check the grid's B against the shape of "
        "depth.",
        counted(sizes_.frustum.cameras, "camera"), grouped(mostCameras));
  }
}

Bags SampleTables::bagsOf(Mode mode) const {
  return bagsOfCells(device_, operands_, view_.canSumIntervals ? mode : Mode::Points, sample_);
}

Buffer<const float> SampleTables::output(const Bags& bags, Span<const uint8_t> isOn) const {
  return poolBags(
      device_, bags,
      isOn.empty() ? operands_.depth : muteCameras(device_, operands_.depth, sizes_.frustum, isOn),
      operands_.feat, arrangement());
}

Buffer<const float> SampleTables::feat() const {
  return pixelRows(asStored(operands_.feat),
                   {sizes_.frustum.pixelGrid(), sizes_.channels, channelsLast});
}

std::pair<Buffer<const float>, Buffer<const float>> SampleTables::both(Pair pair) const {
  switch (pair) {
    case Pair::GradDepth:
    case Pair::GradFeat:
      return gradients(pair);
    case Pair::Half:
      return precisions();
    case Pair::AddOverwrite:
      return {pooled(Mode::Add), pooled(Mode::Overwrite)};
    case Pair::AddPoints:
      return {pooled(Mode::Add), pooled(Mode::Points)};
    case Pair::OverwritePoints:
      return {pooled(Mode::Overwrite), pooled(Mode::Points)};
    case Pair::Output:
      break;
  }
  const int64_t cells = sizes_.grid.cellsPerSample();
  return {pickRows(device_, context_.load(view_.input.output->tensor), sizes_.outputArrangement(),
                   countingUp(device_, cells, sample_ * cells)),
          pooled(view_.summary.mode)};
}

Slab SampleTables::slabOf(Pair pair, int64_t level) const {
  if (isGradient(pair)) {
    return {sizes_.frustum.pixelsPerSample(),
            pair == Pair::GradDepth ? sizes_.frustum.bins : sizes_.channels};
  }
  const bool takesAll = level == everyLevel;
  return {sizes_.grid.cellsPerLevel(), sizes_.channels, takesAll ? 0 : level,
          takesAll ? sizes_.grid.z : level + 1};
}

Arrangement SampleTables::arrangement() const {
  Grid oneSample = sizes_.grid;
  oneSample.samples = 1;
  return {oneSample, sizes_.channels, channelsLast};
}

Buffer<const float> SampleTables::spread(const Sums& sums) const {
  return spreadSums(device_, sums, arrangement(), sample_ * sizes_.grid.cellsPerSample());
}

Buffer<const float> SampleTables::pooled(Mode mode) const {
  return output(bagsOf(mode), {});
}

Buffer<const float> SampleTables::pixelRows(const StoredElements& tensor,
                                            const Arrangement& arrangement) const {
  const int64_t pixels = sizes_.frustum.pixelsPerSample();
  return pickRows(device_, tensor, arrangement, countingUp(device_, pixels, sample_ * pixels));
}

std::pair<Buffer<const float>, Buffer<const float>> SampleTables::gradients(Pair pair) const {
  const PoolingInput& input = view_.input;
  const GradientPlan::Gradients found =
      GradientPlan(device_, operands_, groupByCell(device_, operands_, Mode::Points).keys)
          .run(device_, operands_.depth, operands_.feat, context_.load(input.gradOut->tensor));
  const bool isOfDepth = pair == Pair::GradDepth;
  const Arrangement arrangement = isOfDepth ? sizes_.depthArrangement() : sizes_.featArrangement();
  return {
      pixelRows(context_.load((isOfDepth ? input.gradDepth : input.gradFeat)->tensor), arrangement),
      pixelRows(asStored(isOfDepth ? found.depth : found.feat), arrangement)};
}

std::pair<Buffer<const float>, Buffer<const float>> SampleTables::precisions() const {
  const Groups groups = groupByCell(
      device_, operands_, view_.canSumIntervals ? view_.summary.mode : Mode::Points, sample_);
  const Terms terms = forwardTerms(operands_);
  const Buffer<const double> exact = sumTermsExactly(device_, groups, terms).values;
  return {spread(sumTerms(device_, groups, terms, Accumulation::Float16)),
          spread({groups.keys, terms.channels,
                  toFloat32(device_, {exact.as<const std::byte>(), DType::Float64})})};
}

}  // namespace batchscope::bev
