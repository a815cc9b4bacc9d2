#pragma once

#include "kernels/device/intrinsics.cuh"

namespace batchscope {

/// Four floats. On a CPU they share a register, which compilers do not see for an array.
#ifdef __CUDACC__
struct Quad {
  float values[4];

  BATCHSCOPE_KERNEL float operator[](int lane) const { return values[lane]; }

  BATCHSCOPE_KERNEL Quad operator+(const Quad& other) const {
    return {values[0] + other[0], values[1] + other[1], values[2] + other[2], values[3] + other[3]};
  }

  BATCHSCOPE_KERNEL Quad operator*(const Quad& other) const {
    return {values[0] * other[0], values[1] * other[1], values[2] * other[2], values[3] * other[3]};
  }
};
#else
using Quad [[gnu::vector_size(16)]] = float;
#endif

/// Picks from the eight numbers of two quads.
template <int... Places>
BATCHSCOPE_KERNEL Quad shuffled(Quad first, Quad second) {
#ifdef __CUDACC__
  return {(Places < 4 ? first : second)[Places % 4]...};
#else
  return __builtin_shufflevector(first, second, Places...);
#endif
}

BATCHSCOPE_KERNEL Quad loadQuad(Span<const float> elements, int64_t first, bool isAligned) {
  return bitCast<Quad>(loadLanes<4>(elements, first, isAligned));
}

BATCHSCOPE_KERNEL void transpose(Quad (&rows)[4]) {
  const Quad upperLeft = shuffled<0, 4, 1, 5>(rows[0], rows[1]);
  const Quad lowerLeft = shuffled<0, 4, 1, 5>(rows[2], rows[3]);
  const Quad upperRight = shuffled<2, 6, 3, 7>(rows[0], rows[1]);
  const Quad lowerRight = shuffled<2, 6, 3, 7>(rows[2], rows[3]);
  rows[0] = shuffled<0, 1, 4, 5>(upperLeft, lowerLeft);
  rows[1] = shuffled<2, 3, 6, 7>(upperLeft, lowerLeft);
  rows[2] = shuffled<0, 1, 4, 5>(upperRight, lowerRight);
  rows[3] = shuffled<2, 3, 6, 7>(upperRight, lowerRight);
}

}  // namespace batchscope
