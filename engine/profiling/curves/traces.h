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
  /// The place in `xs` that is nearest to x. Where all points are at whole sizes, so is that.
  int64_t sampleNear(double x) const;

  /// `method` is a place in the request's methods.
  const Estimate& estimateOf(int64_t method, int64_t sample) const {
    return estimates[method * std::ssize(xs) + sample];
  }

  std::vector<double> xs;  ///< rising; the points are among them
  bool isWhole = false;
  std::vector<Method> used;  ///< the request's methods, with what `auto` chose in its place
  std::vector<Estimate> estimates;
};

struct Traces {
  /// Every sample of every method, as CSV. `names` has one for each set.
  std::string toCsv(const std::vector<std::string>& names) const;

  TraceRequest request;
  std::vector<Trace> ofSets;
};

Traces traceCurves(const Context& context, const TraceRequest& request);

}  // namespace batchscope::profiling
