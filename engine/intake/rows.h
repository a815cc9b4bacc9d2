#pragma once

#include "engine/core/tensor.h"

namespace batchscope::intake {

/// A tensor of rank 1 is one row.
inline Shape asRows(const Shape& shape) {
  return shape.size() == 1 ? Shape{1, shape[0]} : shape;
}

/// The offsets of runs that begin at `starts`, the last of which ends at `end`.
HostArray<int64_t> closedBy(const HostArray<int64_t>& starts, int64_t end);

}  // namespace batchscope::intake
