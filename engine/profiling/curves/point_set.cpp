#include "engine/profiling/curves/point_set.h"

#include <algorithm>

namespace batchscope::profiling {

PointSet::PointSet(std::vector<Sample> samples) {
  std::ranges::stable_sort(samples, {}, &Sample::x);
  for (const Sample& sample : samples) {
    if (points.empty() || points.back().x != sample.x) {
      points.push_back(sample);
      continue;
    }
    const auto [smaller, larger] = std::minmax(sample.y, points.back().y);
    const bool conflicts = exceeds(larger, 1.2 * smaller) && exceeds(larger - smaller, 2);
    duplicates.push_back({sample, std::ssize(points) - 1, conflicts});
  }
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

HostArray<Estimate> CurveBatch::estimates(const std::vector<Probe>& probes) {
  if (std::ranges::count(probes, Method::Auto, &Probe::method) > 0) {
    holdOut();
  }
  return interpolate(device_, curves_, chosenOnDevice_, upload(device_, probes)).download(device_);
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
