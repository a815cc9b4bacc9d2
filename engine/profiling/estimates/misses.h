#pragma once

// What to tell about a shape that the table cannot answer.

#include <span>

#include "engine/profiling/estimates/shape_answers.h"

namespace batchscope::profiling {

/// Finds the nearest answerable shapes for each miss. Each miss must have a sweep of this surface.
void findNearShapes(Device& device, const SurfaceOnDevice& surface,
                    std::span<ShapeAnswer* const> misses);

/// Says on which axis a shape with known keys leaves the measurements.
Refusal refusalOfSizes(const ShapeAnswer& miss);

}  // namespace batchscope::profiling
