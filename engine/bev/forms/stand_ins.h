#pragma once

// What a rig can be drawn with when its dump has no grid.

#include "engine/bev/input.h"

namespace batchscope::bev {

/// Fills in the bounds that an input lacks from --bev-grid. A rig that comes alone gets them
/// without that flag, and the size of its images too.
void addStandIns(const Context& context, PoolingInput& input);

}  // namespace batchscope::bev
