#pragma once

#include <vector>

#include "engine/profiling/comparing/comparison.h"
#include "engine/profiling/curves/survey.h"
#include "engine/profiling/curves/traces.h"

namespace batchscope::widgets {

/// One set of points on the plot.
struct DrawnSet {
  enum class Kind : uint8_t { Curve, Counterpart, Candidates };

  profiling::SharedSet set;
  Kind kind = Kind::Curve;
  int64_t curve = 0;  ///< This is the curve that the set is, or is compared with.
  int64_t slot = 0;   ///< that curve's place among those that are drawn
};

/// Returns the chosen curves in the order of their keys, each followed by its counterpart if it has
/// one. If there are many, it returns only some, evenly spread.
std::vector<DrawnSet> setsToDraw(const profiling::Survey& survey,
                                 const profiling::Comparison* comparison, int64_t table,
                                 std::vector<int64_t> curves);

}  // namespace batchscope::widgets
