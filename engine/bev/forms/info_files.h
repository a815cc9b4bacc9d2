#pragma once

// The info files of mmdetection3d, which list the calibration of each sample of a dataset.

#include "engine/bev/forms/usual_names.h"
#include "engine/core/context.h"

namespace batchscope::bev {

bool isInfoFile(const std::vector<intake::Field>& fields);

/// Makes a batch of the first samples, with poses from camera to lidar. Its note says how many of
/// them it has. Throws Error for a camera whose calibration is incomplete.
Renamed rigOfInfoFile(const Context& context, const intake::Batch& dumped);

}  // namespace batchscope::bev
