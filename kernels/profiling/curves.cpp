#include "kernels/profiling/curves.h"

#include "kernels/profiling/curves.cuh"

namespace batchscope::profiling {
namespace {

CurveSpans spansOf(const Curves& curves) {
  return {curves.points.offsets, curves.xs, curves.ys};
}

Buffer<const Line> fitLines(Device& device, const Curves& curves) {
  const Buffer<Line> lines(device, curves.points.count());
  launch(device, lines.size(), FitLines{spansOf(curves), lines});
  return lines;
}

}  // namespace

Buffer<const double> leaveOneOut(Device& device, const Curves& curves) {
  const Segments& points = curves.points;
  const Buffer<const Line> lines = fitLines(device, curves);
  const Buffer<double> errors(device, points.items * methodCount);
  launchRagged(device, points, HoldOut{spansOf(curves), lines, errors});

  const Buffer<double> upTo(device, points.items * contenderCount);
  const Buffer<double> fromOn(device, points.items * contenderCount);
  launch(device, points.count() * contenderCount,
         SumErrors{points.offsets, errors, {upTo, fromOn}});
  launchRagged(device, points, HoldOutForAuto{spansOf(curves), {upTo, fromOn}, errors});
  return errors;
}

Buffer<const Method> chooseMethods(Device& device, const Curves& curves,
                                   Span<const double> errors) {
  const Buffer<Method> chosen(device, curves.points.count());
  launch(device, chosen.size(), ChooseMethods{curves.points.offsets, errors, chosen});
  return chosen;
}

Buffer<const Estimate> interpolate(Device& device, const Curves& curves, Span<const Method> chosen,
                                   Span<const Probe> probes) {
  const Buffer<const Line> lines = fitLines(device, curves);
  const Buffer<Estimate> estimates(device, probes.size());
  launch(device, probes.size(), Interpolate{spansOf(curves), lines, chosen, probes, estimates});
  return estimates;
}

Buffer<const TimeRange> boundEstimates(Device& device, const Curves& curves,
                                       Span<const Doubt> doubts, Span<const Probe> probes,
                                       Span<const Estimate> estimates) {
  const Buffer<TimeRange> ranges(device, probes.size());
  launch(device, probes.size(), BoundEstimates{spansOf(curves), doubts, probes, estimates, ranges});
  return ranges;
}

Buffer<const uint8_t> markPointFaults(Device& device, const Curves& curves) {
  const Buffer<uint8_t> faults(device, curves.points.items);
  launchRagged(device, curves.points, MarkPointFaults{spansOf(curves), faults});
  return faults;
}

}  // namespace batchscope::profiling
