#pragma once

// What the rest of the engine, other areas included, may use of tensors.

#include "engine/area/area.h"

namespace batchscope::tensors {

const Area& area();

}  // namespace batchscope::tensors
