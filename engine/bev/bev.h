#pragma once

// What the rest of the engine, other areas included, may use of BEV pooling.

#include "engine/area/area.h"

namespace batchscope::bev {

const Area& area();

}  // namespace batchscope::bev
