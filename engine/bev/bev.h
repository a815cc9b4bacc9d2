#pragma once

// The rest of the engine, other areas included, may use this much of BEV pooling.

#include "engine/area/area.h"

namespace batchscope::bev {

const Area& area();

}  // namespace batchscope::bev
