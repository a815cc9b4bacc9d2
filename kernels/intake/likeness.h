#pragma once

#include "kernels/device/launch.h"

namespace batchscope::intake {

/// How many of a table's values have each LikenessMark.
struct LikenessCounts {
  int64_t voters = 0;
  int64_t echoingOwn = 0;
  int64_t echoingNext = 0;
  int64_t countingUp = 0;
  int64_t noFlags = 0;

  bool operator==(const LikenessCounts&) const = default;
};

/// Holds each row of `values` against the same row of the ids, from `firstColumn` of the ids on.
/// Devices agree exactly.
LikenessCounts countLikeness(Device& device, const Segments& rows, Span<const int64_t> values,
                             Span<const int64_t> ids, int64_t idsWidth, int64_t firstColumn);

}  // namespace batchscope::intake
