#include "engine/formats/strided.h"

#include <algorithm>
#include <cstring>
#include <functional>
#include <numeric>

namespace batchscope::formats {
namespace {

struct StridedCopy {
  int64_t elementBytes;
  const Shape& shape;
  const Strides& strides;
  std::byte* next;

  void copyAxis(size_t axis, const std::byte* source) {
    if (axis == shape.size()) {
      next = std::copy_n(source, elementBytes, next);
    } else if (axis + 1 == shape.size() && strides[axis] == 1) {
      next = std::copy_n(source, shape[axis] * elementBytes, next);
    } else {
      for (int64_t index = 0; index < shape[axis]; ++index) {
        copyAxis(axis + 1, source + index * strides[axis] * elementBytes);
      }
    }
  }
};

}  // namespace

Strides fortranStrides(const Shape& shape) {
  Strides strides(shape.size());
  std::exclusive_scan(shape.begin(), shape.end(), strides.begin(), int64_t{1}, std::multiplies());
  return strides;
}

Strides cStrides(const Shape& shape) {
  Strides strides(shape.size());
  std::exclusive_scan(shape.rbegin(), shape.rend(), strides.rbegin(), int64_t{1},
                      std::multiplies());
  return strides;
}

bool isContiguous(const Shape& shape, const Strides& strides) {
  const Strides dense = cStrides(shape);
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] > 1 && strides[axis] != dense[axis]) {
      return false;
    }
  }
  return true;
}

Bytes gatherStrided(const Bytes& stored, int64_t elementBytes, const Shape& shape,
                    const Strides& strides) {
  Bytes gathered(std::accumulate(shape.begin(), shape.end(), elementBytes, std::multiplies()));
  if (!gathered.empty()) {
    StridedCopy{elementBytes, shape, strides, gathered.data()}.copyAxis(0, stored.data());
  }
  return gathered;
}

void swapByteOrder(Bytes& bytes, int64_t elementBytes) {
  for (int64_t offset = 0; offset + elementBytes <= bytes.size(); offset += elementBytes) {
    std::reverse(bytes.data() + offset, bytes.data() + offset + elementBytes);
  }
}

}  // namespace batchscope::formats
