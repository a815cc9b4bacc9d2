#include "engine/bev/bev_view.h"

#include <algorithm>

#include "kernels/bev/rank_faults.h"
#include "kernels/common/marks.h"
#include "kernels/common/rows.h"

namespace batchscope::bev {
namespace {

Buffer<const uint8_t> stripMarks(Device& device, const Operands& operands) {
  const Groups groups = groupByCell(device, operands, Mode::Add);
  const Buffer<uint8_t> marks = findCoverFaults(device, operands.ranks.bev, groups);
  const auto later = listMarked(device, flagSplits(device, groups, operands.intervals.size()), 1);
  // Several of the later intervals may begin at one point.
  const auto starts = sortedBy(device, gather(device, operands.intervals.starts, later)).keys;
  addMarks(device, gather(device, starts, runsOf(device, starts).starts), StripMark::split, marks);
  return marks;
}

Strip stripOf(Device& device, const Problem& problem) {
  const Intervals& intervals = problem.operands.intervals;
  const Sorted byStart =
      sortedBy(device, intervals.starts,
               listMarked(device, flagWithin(device, intervals.lengths, 1, INT64_MAX), 1));
  Strip strip{.cells = {device, problem.operands.ranks.bev},
              .starts = byStart.keys.download(device),
              .numbers = byStart.indices.download(device),
              .lengths = sortedBy(device, intervals.lengths).keys.download(device)};
  if (problem.input.starts && !problem.isBlocked) {
    strip.marks = {device, stripMarks(device, problem.operands)};
  }
  return strip;
}

std::vector<Fates> fatesOf(Device& device, const Problem& problem) {
  const Frustum& frustum = problem.sizes().frustum;
  const Segments images = evenRows(device, frustum.images(), frustum.pointsPerImage());
  const auto count = [&](uint8_t mark) {
    return countMarkedInEach(device, images, problem.placed.marks, mark).download(device);
  };
  const HostArray<int64_t> kept = count(FrustumMark::kept);
  const HostArray<int64_t> edge = count(FrustumMark::edge);
  std::vector<Fates> fates(frustum.images());
  for (int64_t image = 0; image < frustum.images(); ++image) {
    fates[image] = {kept[image] - edge[image], edge[image], frustum.pointsPerImage() - kept[image]};
  }
  return fates;
}

}  // namespace

std::vector<double> BevView::weightsOf(int64_t pixel) const {
  const Frustum& frustum = sizes().frustum;
  std::vector<double> weights(frustum.bins, 1);
  for (int64_t bin = 0; !points.depth.empty() && bin < frustum.bins; ++bin) {
    weights[bin] = points.depth[frustum.pointOf(pixel, bin)];
  }
  return weights;
}

std::optional<int64_t> BevView::intervalOf(int64_t point) const {
  for (int64_t place = std::ranges::upper_bound(strip.starts, point) - strip.starts.begin();
       place-- > 0;) {
    if (point < strip.starts[place] + points.lengths[strip.numbers[place]]) {
      return strip.numbers[place];
    }
  }
  return std::nullopt;
}

Problem problemToDraw(const Context& context, const intake::Batch& batch) {
  return prepare(context, findInput(context, batch), OnFault::LeaveOut);
}

BevView viewOfPooling(const Context& context, const Problem& problem, const BatchReport& report) {
  report.rethrowRefusalOf("bev");
  Device& device = context.device;
  // A check stops at a blocking fault and has no figures, while a view goes on without what is
  // faulty.
  const std::shared_ptr<const PoolingSummary> kept = report.summary<PoolingSummary>();
  BevView view{.input = problem.input,
               .summary = kept && kept->isKnown ? *kept : summariseWithCoverage(device, problem),
               .findings = report.findingsAsMarkedBy("bev"),
               .unchecked = report.unchecked,
               .isBlocked = problem.isBlocked};
  if (!problem.hasOperands) {
    return view;
  }
  const Frustum& frustum = view.sizes().frustum;
  view.canSumIntervals = !overlapsEndlessly(device, problem.operands, Mode::Add);
  view.points = PointList(device, problem);
  view.firstListings =
      firstPlaces(device, problem.operands.ranks.depth, frustum.points()).download(device);
  view.strip = stripOf(device, problem);
  if (problem.rig) {
    view.rig = problem.rig;
    view.fates = fatesOf(device, problem);
    for (int64_t image = 0; image < frustum.images(); ++image) {
      view.wedges.push_back(wedgeOf(*view.rig, image, view.summary.forward));
    }
  }
  return view;
}

}  // namespace batchscope::bev
