#pragma once

#include "kernels/bev/camera.h"

namespace batchscope::bev {

/// Returns the first three columns of three rows, which are `width` numbers apart.
inline Matrix3 matrixAt(const double* values, int64_t width) {
  const auto row = [=](int64_t first) {
    return Vector3{values[first], values[first + 1], values[first + 2]};
  };
  return {row(0), row(width), row(2 * width)};
}

inline double determinantOf(const Matrix3& matrix) {
  return matrix.x.dot(matrix.y.cross(matrix.z));
}

inline Matrix3 transposed(const Matrix3& m) {
  return {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}

inline Matrix3 inverseOf(const Matrix3& m) {
  const double determinant = determinantOf(m);
  const auto column = [determinant](const Vector3& a, const Vector3& b) {
    const Vector3 normal = a.cross(b);
    return Vector3{normal.x / determinant, normal.y / determinant, normal.z / determinant};
  };
  return transposed({column(m.y, m.z), column(m.z, m.x), column(m.x, m.y)});
}

}  // namespace batchscope::bev
