#pragma once

#include "widgets/common/details_panel.h"
#include "widgets/profiling/profiling_state.h"

namespace batchscope::widgets {

/// Returns the details of the selected row, or else those of the asked shape, of the one curve that
/// is drawn, or of the table.
Details detailsOf(const ProfilingState& state);

}  // namespace batchscope::widgets
