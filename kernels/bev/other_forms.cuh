#pragma once

#include "kernels/bev/camera.h"
#include "kernels/device/launch_shapes.cuh"

namespace batchscope::bev {

struct CellOfIndices {
  Span<const int64_t> indices;
  Grid grid;
  Span<int64_t> cells;

  BATCHSCOPE_KERNEL void operator()(int64_t point) const {
    const GridPlace at{indices[4 * point + 3], indices[4 * point + 2], indices[4 * point + 1],
                       indices[4 * point]};
    const bool isInside = (at.sample | at.z | at.y | at.x) >= 0 && at.sample < grid.samples &&
                          at.z < grid.z && at.y < grid.y && at.x < grid.x;
    cells[point] = isInside ? grid.cellAt(at) : -1;
  }
};

struct CellOfCoordinates {
  Span<const float> coordinates;
  Grid grid;
  GridFrame frame;
  int64_t pointsPerSample;
  Span<int64_t> cells;

  BATCHSCOPE_KERNEL void operator()(int64_t point) const {
    const auto inCells = [&](int axis, double corner, double step) -> double {
      return (coordinates[3 * point + axis] - static_cast<float>(corner)) /
             static_cast<float>(step);
    };
    const Vector3 at{inCells(0, frame.corner.x, frame.step.x),
                     inCells(1, frame.corner.y, frame.step.y),
                     inCells(2, frame.corner.z, frame.step.z)};
    cells[point] = frame.holds(at, grid)
                       ? grid.cellAt({point / pointsPerSample, static_cast<int64_t>(at.z),
                                      static_cast<int64_t>(at.y), static_cast<int64_t>(at.x)})
                       : -1;
  }
};

/// Runs over the elements of the features.
struct LayOutProduct {
  Span<const float> products;
  int64_t channels;
  Span<const int64_t> order;
  Span<const int64_t> offsets;
  int64_t room;
  Span<float> feat;
  Span<int64_t> pixels;

  BATCHSCOPE_KERNEL void operator()(int64_t element) const {
    const int64_t pixel = element / channels;
    const int64_t point = offsets[pixel / room] + pixel % room;
    const bool exists = point < offsets[pixel / room + 1];
    feat[element] = exists ? products[order[point] * channels + element % channels] : 0;
    if (exists && element % channels == 0) {
      pixels[point] = pixel;
    }
  }
};

}  // namespace batchscope::bev
