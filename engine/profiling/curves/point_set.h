#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/core/context.h"
#include "kernels/profiling/curves.h"

namespace batchscope::profiling {

/// What one row says: at this x, so many microseconds.
struct Sample {
  double x = 0;
  double y = 0;
  int64_t row = 0;

  auto operator<=>(const Sample&) const = default;
};

/// A row that lost to an earlier one of the same x.
struct Duplicate {
  Sample sample;
  int64_t place = 0;  ///< of the point that won
  bool conflicts = false;
};

/// Samples that can be interpolated between.
struct PointSet {
  PointSet() = default;

  /// `samples` are in the order of their rows.
  explicit PointSet(std::vector<Sample> samples);

  std::vector<Sample> points;  ///< by rising x
  std::vector<Duplicate> duplicates;
};

/// Point sets on the device, so that one launch serves all of them.
class CurveBatch {
 public:
  CurveBatch(const Context& context, std::span<const PointSet* const> sets);

  /// Where a set's points start in what the other functions return.
  int64_t firstPointOf(int64_t set) const { return offsets_[set]; }

  /// For each point, the leave-one-out error of each method.
  const HostArray<double>& errors();

  /// `method` itself, or what `auto` stands for on that set.
  Method resolved(int64_t set, Method method);

  HostArray<Estimate> estimates(const std::vector<Probe>& probes);

  /// Each point's PointFault.
  std::vector<uint8_t> faults() const;

 private:
  void holdOut();

  Device& device_;
  std::vector<const PointSet*> sets_;
  HostArray<int64_t> offsets_;
  Curves curves_;
  Buffer<const Method> chosenOnDevice_;
  HostArray<Method> chosen_;
  HostArray<double> errors_;
};

}  // namespace batchscope::profiling
