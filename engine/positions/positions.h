#pragma once

// The rest of the engine, other areas included, may use this much of position ids.

#include "engine/area/area.h"

namespace batchscope::positions {

const Area& area();

}  // namespace batchscope::positions
