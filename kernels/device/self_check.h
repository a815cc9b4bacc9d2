#pragma once

#include "kernels/device/device.h"

namespace batchscope {

/// A GPU may answer and still be useless: full, or too old for the code that was built in. This
/// takes it through copies, launches and a library scan, and throws DeviceError if it fails.
void requireRightAnswers(Device& device);

}  // namespace batchscope
