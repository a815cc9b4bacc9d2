#include "engine/profiling/curves/point_set.h"

#include <algorithm>
#include <numeric>

#include "engine/profiling/curves/quantile.h"

namespace batchscope::profiling {

namespace {

bool timesDisagree(double a, double b) {
  const auto [smaller, larger] = std::minmax(a, b);
  return exceeds(larger, 1.2 * smaller) && exceeds(larger - smaller, 2);
}

std::vector<double> timesOfSamples(std::span<const Sample> samples) {
  std::vector<double> times(samples.size());
  std::ranges::transform(samples, times.begin(), &Sample::y);
  return times;
}

/// The first launch of a kernel also loads it, and says nothing of the later ones.
Spread spreadOfLaunches(std::span<const Sample> launches, double median) {
  const bool startsCold = launches.size() > 2 && timesDisagree(launches.front().y, median) &&
                          std::ranges::max(launches, {}, &Sample::y) == launches.front();
  std::vector<double> times = timesOfSamples(launches.subspan(startsCold ? 1 : 0));
  return {std::min(quantileOf(times, 0.05), median), std::max(quantileOf(times, 0.95), median),
          std::ssize(launches)};
}

}  // namespace

PointSet::PointSet(std::vector<Sample> samples, Repeats repeats) {
  std::ranges::stable_sort(samples, {}, &Sample::x);
  for (auto first = samples.begin(); first != samples.end();) {
    const auto end = std::find_if(first, samples.end(),
                                  [x = first->x](const Sample& each) { return each.x != x; });
    if (repeats == Repeats::Earliest) {
      addEarliest({first, end});
    } else {
      addMedian({first, end}, repeats);
    }
    first = end;
  }
}

void PointSet::addEarliest(std::span<const Sample> repeats) {
  for (const Sample& sample : repeats.subspan(1)) {
    duplicates.push_back({sample, std::ssize(points), timesDisagree(sample.y, repeats.front().y)});
  }
  points.push_back(repeats.front());
}

void PointSet::addMedian(std::span<const Sample> repeats, Repeats rule) {
  std::vector<Sample> sorted(repeats.begin(), repeats.end());
  std::ranges::sort(sorted);
  const Sample lower = sorted[(sorted.size() - 1) / 2];
  const Sample upper = sorted[sorted.size() / 2];
  const Sample& middle = lower.row < upper.row ? lower : upper;
  const auto disagrees = [&middle](const Sample& each) { return timesDisagree(each.y, middle.y); };
  const bool lacksMajority = 2 * std::ranges::count_if(repeats, disagrees) >= std::ssize(repeats);
  const bool mustAgree = rule == Repeats::Mixed || (rule == Repeats::Median && lacksMajority);
  for (const Sample& sample : repeats.first(repeats.size() > 1 ? repeats.size() : 0)) {
    duplicates.push_back({sample, std::ssize(points), mustAgree && disagrees(sample)});
  }
  points.push_back({middle.x, std::midpoint(lower.y, upper.y), middle.row});
  spreads.push_back(spreadOfLaunches(repeats, points.back().y));
}

CurveBatch::CurveBatch(const Context& context, std::span<const PointSet* const> sets)
    : device_(context.device), sets_(sets.begin(), sets.end()), offsets_(std::ssize(sets) + 1) {
  std::vector<double> xs;
  std::vector<double> ys;
  offsets_[0] = 0;
  for (int64_t set = 0; set < std::ssize(sets); ++set) {
    for (const Sample& point : sets[set]->points) {
      xs.push_back(point.x);
      ys.push_back(point.y);
    }
    offsets_[set + 1] = std::ssize(xs);
  }
  curves_ = {uploadSegments(device_, offsets_), upload(device_, xs), upload(device_, ys)};
}

const HostArray<double>& CurveBatch::errors() {
  holdOut();
  return errors_;
}

Method CurveBatch::resolved(int64_t set, Method method) {
  if (method != Method::Auto) {
    return method;
  }
  holdOut();
  return chosen_[set];
}

Buffer<const Estimate> CurveBatch::estimateOnDevice(const std::vector<Probe>& probes,
                                                    Span<const Probe> uploaded) {
  if (std::ranges::count(probes, Method::Auto, &Probe::method) > 0) {
    holdOut();
  }
  return interpolate(device_, curves_, chosenOnDevice_, uploaded);
}

HostArray<Estimate> CurveBatch::estimates(const std::vector<Probe>& probes) {
  return estimateOnDevice(probes, upload(device_, probes)).download(device_);
}

HostArray<TimeRange> CurveBatch::ranges(std::vector<Probe> probes,
                                        const std::vector<Doubt>& doubts) {
  for (Probe& probe : probes) {
    probe.method = Method::Auto;
  }
  const Buffer<const Probe> uploaded = upload(device_, probes);
  return boundEstimates(device_, curves_, upload(device_, doubts), uploaded,
                        estimateOnDevice(probes, uploaded))
      .download(device_);
}

std::vector<uint8_t> CurveBatch::faults() const {
  const HostArray<uint8_t> marked = markPointFaults(device_, curves_).download(device_);
  std::vector<uint8_t> faults(marked.begin(), marked.end());
  for (int64_t set = 0; set < std::ssize(sets_); ++set) {
    for (const Duplicate& duplicate : sets_[set]->duplicates) {
      if (duplicate.conflicts) {
        faults[offsets_[set] + duplicate.place] |= PointFault::ConflictingDuplicate;
      }
    }
  }
  return faults;
}

void CurveBatch::holdOut() {
  if (chosen_.empty()) {
    const Buffer<const double> errors = leaveOneOut(device_, curves_);
    chosenOnDevice_ = chooseMethods(device_, curves_, errors);
    chosen_ = chosenOnDevice_.download(device_);
    errors_ = errors.download(device_);
  }
}

}  // namespace batchscope::profiling
