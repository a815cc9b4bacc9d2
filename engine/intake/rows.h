#pragma once

#include "engine/core/tensor.h"

namespace batchscope::intake {

/// Returns the shape [n] as the one row [1, n], and any other shape as it is.
inline Shape asRows(const Shape& shape) {
  return shape.size() == 1 ? Shape{1, shape[0]} : shape;
}

/// Returns the offsets of runs that begin at `starts`, the last of which ends at `end`.
HostArray<int64_t> closedBy(const HostArray<int64_t>& starts, int64_t end);

}  // namespace batchscope::intake
