#pragma once

// Curves as lines to draw, so that neither painting nor the crosshair has to compute.

#include <memory>
#include <string>
#include <vector>

#include "engine/profiling/curves/point_set.h"

namespace batchscope::profiling {

using SharedSet = std::shared_ptr<const PointSet>;

struct TraceRequest {
  std::vector<SharedSet> sets;
  std::vector<Method> methods;
  double from = 0;
  double to = 0;
  bool isLogarithmic = false;

  bool operator==(const TraceRequest&) const = default;
};

/// One set's values between `from` and `to`, never past its ends.
struct Trace {
  /// Returns the index in `xs` that is nearest to x. If all points are at whole sizes, x is rounded
  /// first.
  int64_t sampleNear(double x) const;

  /// `method` is an index into the request's methods.
  const Estimate& estimateOf(int64_t method, int64_t sample) const {
    return estimates[method * std::ssize(xs) + sample];
  }

  std::vector<double> xs;  ///< They rise, and include the sizes of the measured points.
  bool isWhole = false;
  /// These are the request's methods, with `auto` replaced by its choice.
  std::vector<Method> used;
  std::vector<Estimate> estimates;
};

struct Traces {
  /// Returns every sample of every method as CSV. `names` has a name for each set.
  std::string toCsv(const std::vector<std::string>& names) const;

  TraceRequest request;
  std::vector<Trace> ofSets;
};

Traces traceCurves(const Context& context, const TraceRequest& request);

}  // namespace batchscope::profiling
