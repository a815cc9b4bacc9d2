#pragma once

// These take the arguments of operators that are given indices or coordinates instead of ranks.

#include "engine/bev/input.h"

namespace batchscope::bev {

/// BEVFusion's bev_pool takes ready-made products `x`, and a row of indices for each. They become
/// the pixels of one camera, with a weight of 1. Throws Error if the tensors or the sizes do not
/// fit.
void takeProducts(const Context& context, const intake::Batch& batch, PoolingInput& input);

/// Makes the ranks from BEVDet's `coor`, the place of each frustum point in metres. The input must
/// have its bounds. Throws Error if it has not, or if the shape is not [B, N, D, fH, fW, 3].
void takeCoordinates(const Context& context, const intake::Field& coordinates, PoolingInput& input);

}  // namespace batchscope::bev
