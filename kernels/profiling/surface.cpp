#include "kernels/profiling/surface.h"

#include "kernels/device/algorithms.h"
#include "kernels/profiling/surface_fit.cuh"
#include "kernels/profiling/surface_queries.cuh"

namespace batchscope::profiling {
namespace {

AxisSpans spansOf(const AxisValues& axes) {
  return {axes.count, axes.offsets, axes.values};
}

SurfaceSpans spansOf(const SurfaceOnDevice& surface) {
  return {spansOf(surface.axes), surface.nodes, surface.times, surface.fit.axes,
          surface.fit.doubts};
}

}  // namespace

SurfaceFit fitSurface(Device& device, const AxisValues& axes, const SweptPoints& points) {
  const int64_t count = points.times.size();
  const Buffer<AxisFit> fits(device, axes.count);
  const Buffer<Doubt> doubts(device, count);
  const Buffer<int64_t> order(device, count);
  const Buffer<int64_t> rankOfPlace(device, count);
  const Buffer<double> errorOfPoint(device, count);
  const Buffer<double> meanOfRank(device, axes.values.size());
  const Buffer<RuleErrors> ofTiles(device, divideRoundingUp(count, SumRuleErrors::tile));
  launch(device, count, StartSurfaceFit{points.spreads, order, doubts});

  // The points arrive in an order that keeps each line of the last axis together. Averaging by rank
  // needs a stable sort by the axis, and that sort also brings the lines of the axis before it
  // together.
  for (int axis = axes.count - 1; axis >= 0; --axis) {
    const LinesOfAxis lines{spansOf(axes), points.sweeps, points.ranks, points.times, order, axis};
    launch(device, ofTiles.size(), SumRuleErrors{lines, ofTiles});
    launch(device, 1, ChooseBlendRule{ofTiles, fits, axis});
    launch(device, count, TakePointErrors{lines, fits, errorOfPoint, rankOfPlace});
    sortByKey(device, rankOfPlace, order);
    launch(device, count, AverageErrorsByRank{rankOfPlace, order, errorOfPoint, meanOfRank});
    launch(device, count,
           WriteRoughness{rankOfPlace, order, errorOfPoint, meanOfRank, doubts, axis});
  }
  return {fits, doubts};
}

Buffer<const ShapeEstimate> estimateShapes(Device& device, const SurfaceOnDevice& surface,
                                           const ShapesOnDevice& shapes) {
  const Buffer<ShapeEstimate> estimates(device, shapes.sweeps.size());
  const SurfaceSpans spans = spansOf(surface);
  const auto begin = [&]<int Count>(std::integral_constant<int, Count>) {
    if (surface.axes.count == Count) {
      launch(device, estimates.size(),
             EstimateInWholeCells<Count>{spans, shapes.sweeps, shapes.sizes, estimates});
    }
    return surface.axes.count == Count;
  };
  const bool areBegun = begin(std::integral_constant<int, 2>()) ||
                        begin(std::integral_constant<int, 3>()) ||
                        begin(std::integral_constant<int, 4>());
  launch(device, estimates.size(),
         FinishEstimates{spans, shapes.sweeps, shapes.sizes, estimates, areBegun});
  return estimates;
}

Buffer<const WeightedPoint> listSources(Device& device, const SurfaceOnDevice& surface,
                                        const ShapesOnDevice& shapes, const Segments& sources) {
  const Buffer<WeightedPoint> listed(device, sources.items);
  launch(device, shapes.sweeps.size(),
         ListSources{spansOf(surface), shapes.sweeps, shapes.sizes, sources.offsets, listed});
  return listed;
}

Buffer<const double> findAnswerable(Device& device, const SurfaceOnDevice& surface,
                                    const ShapesOnDevice& shapes) {
  const int64_t items = shapes.sweeps.size() * (surface.axes.count + 1);
  const Buffer<double> found(device, items * surface.axes.count);
  launch(device, items, FindAnswerable{spansOf(surface), shapes.sweeps, shapes.sizes, found});
  return found;
}

}  // namespace batchscope::profiling
