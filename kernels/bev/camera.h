#pragma once

// These types take a place in an image to a cell around the car. They compute in float64, and fuse
// no operations.

#include <cmath>
#include <cstdint>

#include "kernels/bev/layout.h"

namespace batchscope::bev {

struct Vector3 {
  double x = 0;
  double y = 0;
  double z = 0;

  BATCHSCOPE_KERNEL Vector3 operator+(const Vector3& other) const {
    return {x + other.x, y + other.y, z + other.z};
  }

  BATCHSCOPE_KERNEL Vector3 operator-(const Vector3& other) const {
    return {x - other.x, y - other.y, z - other.z};
  }

  BATCHSCOPE_KERNEL double dot(const Vector3& other) const {
    return x * other.x + y * other.y + z * other.z;
  }

  Vector3 cross(const Vector3& other) const {
    return {y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x};
  }

  /// Returns false for NaN and Inf, and also for a vector whose squared length overflows.
  bool hasFiniteLength() const { return std::isfinite(dot(*this)); }
};

/// The members x, y and z are the rows of the matrix.
struct Matrix3 {
  Vector3 x{1, 0, 0};
  Vector3 y{0, 1, 0};
  Vector3 z{0, 0, 1};

  BATCHSCOPE_KERNEL Vector3 operator*(const Vector3& vector) const {
    return {x.dot(vector), y.dot(vector), z.dot(vector)};
  }
};

/// One camera of one sample.
struct Camera {
  Vector3 imageShift;  ///< It is the dump's post_trans.
  Matrix3 undoImageTransform;
  Matrix3 undoIntrinsics;
  Matrix3 rotation;
  Vector3 translation;
  Matrix3 augmentation;  ///< It is the dump's bda.
  Vector3 augmentationShift;

  BATCHSCOPE_KERNEL Vector3 toCar(const Vector3& inCamera) const {
    return augmentation * (rotation * inCamera + translation) + augmentationShift;
  }

  /// `seen` is (u, v, depth) in the network's input image.
  BATCHSCOPE_KERNEL Vector3 lift(const Vector3& seen) const {
    const Vector3 raw = undoImageTransform * (seen - imageShift);
    return toCar(undoIntrinsics * Vector3{raw.x * raw.z, raw.y * raw.z, raw.z});
  }
};

/// Where the grid lies, and how a coordinate becomes an index.
struct GridFrame {
  Vector3 corner;
  Vector3 step{1, 1, 1};
  bool truncates = true;  ///< If set, indices are cut toward zero, so cell 0 reaches from -1 to 1.

  /// Returns a place's distance from the grid's corner, measured in cells.
  BATCHSCOPE_KERNEL Vector3 coordinatesOf(const Vector3& place) const {
    const Vector3 offset = place - corner;
    return {offset.x / step.x, offset.y / step.y, offset.z / step.z};
  }

  BATCHSCOPE_KERNEL double indexOf(double coordinate) const {
    return truncates ? trunc(coordinate) : floor(coordinate);
  }

  /// Returns whether a coordinate lies within an axis of `size` cells. NaN does not.
  BATCHSCOPE_KERNEL bool holds(double coordinate, int64_t size) const {
    return (truncates ? coordinate > -1 : coordinate >= 0) &&
           coordinate < static_cast<double>(size);
  }

  BATCHSCOPE_KERNEL bool holds(const Vector3& coordinates, const Grid& grid) const {
    return holds(coordinates.x, grid.x) && holds(coordinates.y, grid.y) &&
           holds(coordinates.z, grid.z);
  }
};

/// Upstream computes in float32, which moves a point by far less than this many cells.
inline constexpr double borderTolerance = 0.001;

/// Matrix products in TF32 keep 11 bits, which moves a point by at most this share of its distance.
inline constexpr double driftOfTf32 = 0.004;

}  // namespace batchscope::bev
