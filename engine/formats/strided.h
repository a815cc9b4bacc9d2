#pragma once

#include <cstdint>
#include <vector>

#include "engine/core/tensor.h"

namespace batchscope::formats {

/// There is one stride for each axis, and it is counted in elements.
using Strides = std::vector<int64_t>;

Strides fortranStrides(const Shape& shape);
Strides cStrides(const Shape& shape);

/// Returns whether the elements lie in C order, with no gaps.
bool isContiguous(const Shape& shape, const Strides& strides);

/// Copies the elements that `strides` pick from `stored` into C order. All must lie within it.
Bytes gatherStrided(const Bytes& stored, int64_t elementBytes, const Shape& shape,
                    const Strides& strides);

void swapByteOrder(Bytes& bytes, int64_t elementBytes);

}  // namespace batchscope::formats
