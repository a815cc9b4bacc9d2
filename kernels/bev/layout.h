#pragma once

// This file numbers cells, pixels and frustum points. There are fewer than 2^31 of each, so their
// numbers are taken apart by 32-bit division, which is several times quicker.

#include <cstdint>

#include "kernels/device/span.h"

namespace batchscope::bev {

inline constexpr int64_t mostNumbered = INT32_MAX;

/// Returns `number % size`, and leaves the quotient in `number`.
BATCHSCOPE_KERNEL int64_t takeDigit(int64_t& number, int64_t size) {
  const auto whole = static_cast<uint32_t>(number);
  number = whole / static_cast<uint32_t>(size);
  return whole % static_cast<uint32_t>(size);
}

struct GridPlace {
  int64_t sample = 0;
  int64_t z = 0;
  int64_t y = 0;
  int64_t x = 0;
};

struct Grid {
  int64_t samples = 0;
  int64_t z = 0;
  int64_t y = 0;
  int64_t x = 0;

  BATCHSCOPE_KERNEL int64_t cellsPerLevel() const { return y * x; }

  BATCHSCOPE_KERNEL int64_t cellsPerSample() const { return z * y * x; }

  BATCHSCOPE_KERNEL int64_t cells() const { return samples * cellsPerSample(); }

  BATCHSCOPE_KERNEL int64_t cellAt(const GridPlace& place) const {
    return ((place.sample * z + place.z) * y + place.y) * x + place.x;
  }

  BATCHSCOPE_KERNEL GridPlace placeOf(int64_t cell) const {
    GridPlace place;
    place.x = takeDigit(cell, x);
    place.y = takeDigit(cell, y);
    place.z = takeDigit(cell, z);
    place.sample = cell;
    return place;
  }
};

/// `image` counts the cameras through all samples.
struct FrustumPlace {
  int64_t image = 0;
  int64_t bin = 0;
  int64_t row = 0;
  int64_t column = 0;
};

/// A frustum point is a feature pixel at one depth bin.
struct Frustum {
  int64_t samples = 0;
  int64_t cameras = 0;
  int64_t bins = 0;
  int64_t rows = 0;
  int64_t columns = 0;

  BATCHSCOPE_KERNEL int64_t images() const { return samples * cameras; }

  BATCHSCOPE_KERNEL int64_t pixelsPerImage() const { return rows * columns; }

  BATCHSCOPE_KERNEL int64_t pixelsPerSample() const { return cameras * pixelsPerImage(); }

  BATCHSCOPE_KERNEL int64_t pixels() const { return samples * pixelsPerSample(); }

  BATCHSCOPE_KERNEL int64_t pointsPerImage() const { return bins * pixelsPerImage(); }

  BATCHSCOPE_KERNEL int64_t pointsPerSample() const { return cameras * pointsPerImage(); }

  BATCHSCOPE_KERNEL int64_t points() const { return samples * pointsPerSample(); }

  BATCHSCOPE_KERNEL FrustumPlace placeOf(int64_t point) const {
    FrustumPlace place;
    place.column = takeDigit(point, columns);
    place.row = takeDigit(point, rows);
    place.bin = takeDigit(point, bins);
    place.image = point;
    return place;
  }

  BATCHSCOPE_KERNEL int64_t pixelOf(int64_t point) const {
    const int64_t inImage = takeDigit(point, pixelsPerImage());
    takeDigit(point, bins);
    return point * pixelsPerImage() + inImage;
  }

  BATCHSCOPE_KERNEL int64_t pointOf(int64_t pixel, int64_t bin) const {
    const int64_t inImage = takeDigit(pixel, pixelsPerImage());
    return (pixel * bins + bin) * pixelsPerImage() + inImage;
  }

  /// Returns the feature maps as a grid of one level, whose cells are the pixels.
  BATCHSCOPE_KERNEL Grid pixelGrid() const { return {images(), 1, rows, columns}; }
};

}  // namespace batchscope::bev
