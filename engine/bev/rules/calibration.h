#pragma once

#include "engine/bev/rules/shapes.h"
#include "engine/report/collector.h"
#include "kernels/bev/geometry.h"

namespace batchscope::bev {

/// Builds the rig, and reports calibration that cannot be used. A camera with such calibration
/// places its points nowhere.
Rig makeRig(const Context& context, const PoolingInput& input, const Sizes& sizes,
            Collector& collector);

/// Returns whether a matrix turns without scaling, shearing or mirroring.
bool isRotation(const Matrix3& matrix);

}  // namespace batchscope::bev
