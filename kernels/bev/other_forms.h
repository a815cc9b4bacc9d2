#pragma once

// These make ranks from the arguments of operators other than bev_pool_v2. Devices agree exactly.

#include "kernels/bev/camera.h"
#include "kernels/device/launch.h"

namespace batchscope::bev {

/// Returns the cell of each row of (x, y, z, sample), or -1 for one outside the grid.
Buffer<const int64_t> cellsOfIndices(Device& device, Span<const int64_t> indices, const Grid& grid);

/// Returns the cell of each frustum point's (x, y, z) in metres, or -1. It works in float32, as
/// upstream does, so that points on a border fall the same way.
Buffer<const int64_t> cellsOfCoordinates(Device& device, Span<const float> coordinates,
                                         const Grid& grid, const GridFrame& frame);

/// Ready-made products, as the features of `room` pixels for each sample.
struct LaidOutProducts {
  Buffer<const float> feat;
  Buffer<const int64_t> pixels;  ///< There is one for each point.
};

/// `order` lists the rows of `products` sample by sample, and `samples` says where each sample
/// begins in `order`.
LaidOutProducts layOutProducts(Device& device, Span<const float> products, int64_t channels,
                               Span<const int64_t> order, const Segments& samples, int64_t room);

}  // namespace batchscope::bev
