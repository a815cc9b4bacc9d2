#pragma once

#include "engine/bev/bev_view.h"

namespace batchscope::bev {

/// Says in a clause why no point falls in a cell, or with `wholeColumn` in any level of it.
std::string whyCellIsEmpty(const BevView& view, int64_t cell, bool wholeColumn);

}  // namespace batchscope::bev
