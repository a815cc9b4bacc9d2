#pragma once

// Simple pictures for the samples, made from shapes.

#include <array>

#include "engine/core/tensor.h"

namespace batchscope::samples {

/// Red, green and blue, each from 0 to 255.
using Colour = std::array<double, 3>;

/// Gives the colour at a point and a time from 0 to 1. y runs down from 0 to 1, and x is 0 in the
/// middle, on the same scale.
using Drawing = Colour (*)(double x, double y, double time);

Colour drawHouse(double x, double y, double time);
Colour drawLighthouse(double x, double y, double time);
Colour drawBalloon(double x, double y, double time);
/// A boat sails by while the sun sets.
Colour drawVoyage(double x, double y, double time);

struct DrawnGrid {
  Drawing drawing = nullptr;
  std::array<int64_t, 3> grid{};  ///< It counts steps, and patches down and across.
};

/// Returns the patches of Qwen2-VL's processor. They are drawn when they are first read.
Tensor patchesOfDrawings(const std::vector<DrawnGrid>& drawn);

}  // namespace batchscope::samples
