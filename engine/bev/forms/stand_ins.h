#pragma once

// Stand-in bounds and sizes let a rig be drawn when its dump has no grid.

#include "engine/bev/input.h"

namespace batchscope::bev {

/// Fills in the bounds that an input lacks from --bev-grid. A dump that has only a rig gets them
/// without that flag, and the size of its images too.
void addStandIns(const Context& context, PoolingInput& input);

}  // namespace batchscope::bev
