#pragma once

#include <string>
#include <vector>

#include "engine/profiling/profile.h"

namespace batchscope::profiling {

/// A curve, with its values at the x of --at.
struct CurveValues {
  const Table* table = nullptr;
  const Curve* curve = nullptr;
  Method method = Method::Linear;  ///< In the place of `auto`, it is the method that was chosen.
  HostArray<Estimate> estimates;
  HostArray<TimeRange> ranges;  ///< They lie around the values by `auto`.
};

struct CurveListing {
  std::vector<double> at;
  std::vector<CurveValues> curves;  ///< They point into the profile.

  /// Returns what `curves --json` prints.
  std::string toJson() const;
};

/// Throws Error for a bad --at.
CurveListing listCurves(const Context& context, const Profile& profile, const Settings& settings);

}  // namespace batchscope::profiling
