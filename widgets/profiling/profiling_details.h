#pragma once

#include "widgets/common/details_panel.h"
#include "widgets/profiling/profiling_state.h"

namespace batchscope::widgets {

/// Of the selected row, or else of the asked shape, the one curve or the table that is drawn.
Details detailsOf(const ProfilingState& state);

}  // namespace batchscope::widgets
