#pragma once

// The rest of the engine, other areas included, may use this much of tensors.

#include "engine/area/area.h"

namespace batchscope::tensors {

const Area& area();

}  // namespace batchscope::tensors
