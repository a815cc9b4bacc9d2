#pragma once

#include "engine/bev/rules/shapes.h"
#include "engine/report/collector.h"
#include "kernels/bev/geometry.h"

namespace batchscope::bev {

/// Reports calibration that cannot be used. Such a camera places its points nowhere.
Rig makeRig(const Context& context, const PoolingInput& input, const Sizes& sizes,
            Collector& collector);

/// Whether it turns without scaling, shearing or mirroring.
bool isRotation(const Matrix3& matrix);

}  // namespace batchscope::bev
