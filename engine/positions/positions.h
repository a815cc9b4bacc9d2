#pragma once

// What the rest of the engine, other areas included, may use of position ids.

#include "engine/area/area.h"

namespace batchscope::positions {

const Area& area();

}  // namespace batchscope::positions
