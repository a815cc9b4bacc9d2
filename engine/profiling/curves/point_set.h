#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/core/context.h"
#include "kernels/profiling/curves.h"

namespace batchscope::profiling {

/// The measurement of one row: at the size x, the time was y microseconds.
struct Sample {
  double x = 0;
  double y = 0;
  int64_t row = 0;

  auto operator<=>(const Sample&) const = default;
};

/// A row that has the x of another. It lost to an earlier one, or went into a median.
struct Duplicate {
  Sample sample;
  int64_t place = 0;  ///< This is the index of the point that stands for the row.
  bool conflicts = false;
};

/// What becomes of rows with the same x.
enum class Repeats : uint8_t {
  Earliest,  ///< The earliest is the point, as the table's own loader has it.
  Median,    ///< Their median is the point, and rows conflict if no majority agrees with it.
  Mixed,     ///< Their median is the point, but they may be of several cases, so all must agree.
  Launches,  ///< Their median is the point, and they may differ as they like.
};

/// The times between which nine in ten of a point's launches lie, a cold first one aside.
struct Spread {
  double low = 0;
  double high = 0;
  int64_t count = 1;
};

/// Samples that can be interpolated between.
struct PointSet {
  PointSet() = default;

  /// `samples` must be in the order of their rows.
  explicit PointSet(std::vector<Sample> samples, Repeats repeats = Repeats::Earliest);

  Spread spreadAt(int64_t place) const {
    return spreads.empty() ? Spread{points[place].y, points[place].y} : spreads[place];
  }

  /// They are in the order of rising x. A median names the row that is nearest to it.
  std::vector<Sample> points;
  std::vector<Duplicate> duplicates;  ///< All the rows of a median are among these.
  std::vector<Spread> spreads;  ///< There is one for each point, except under Repeats::Earliest.

 private:
  void addEarliest(std::span<const Sample> repeats);
  void addMedian(std::span<const Sample> repeats, Repeats rule);
};

/// Point sets on the device, so that one launch serves all of them.
class CurveBatch {
 public:
  CurveBatch(const Context& context, std::span<const PointSet* const> sets);

  /// Returns the index at which a set's points start in what errors() and faults() return.
  int64_t firstPointOf(int64_t set) const { return offsets_[set]; }

  /// Returns, for each point, the leave-one-out error of each method.
  const HostArray<double>& errors();

  /// Returns `method`, or for `auto` the method that it chooses on that set.
  Method resolved(int64_t set, Method method);

  HostArray<Estimate> estimates(const std::vector<Probe>& probes);

  /// Returns the value by `auto` at each probe, whatever its own method, with a range around it.
  /// `doubts` has one for each point of each set.
  HostArray<TimeRange> ranges(std::vector<Probe> probes, const std::vector<Doubt>& doubts);

  /// Returns the PointFault bits of each point.
  std::vector<uint8_t> faults() const;

 private:
  void holdOut();
  Buffer<const Estimate> estimateOnDevice(const std::vector<Probe>& probes,
                                          Span<const Probe> uploaded);

  Device& device_;
  std::vector<const PointSet*> sets_;
  HostArray<int64_t> offsets_;
  Curves curves_;
  Buffer<const Method> chosenOnDevice_;
  HostArray<Method> chosen_;
  HostArray<double> errors_;
};

}  // namespace batchscope::profiling
