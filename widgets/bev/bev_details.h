#pragma once

#include "widgets/bev/bev_state.h"
#include "widgets/common/details_panel.h"

namespace batchscope::widgets {

/// Returns the details of the selection, or those of the whole pooling if nothing is selected.
Details detailsOf(const BevState& state);

Details detailsOfPixel(const BevState& state, int64_t pixel);
Details detailsOfPoint(const BevState& state, int64_t point);

/// Returns a note that explains why the map looks odd, or an empty text if the rig gives no reason.
QString noteOnRig(const BevState& state);

/// Returns the text that a map shows for the place under the pointer.
QString readoutOfPlace(const BevState& state, int64_t place, float value);

}  // namespace batchscope::widgets
