#pragma once

#include "widgets/bev/bev_state.h"
#include "widgets/common/details_panel.h"

namespace batchscope::widgets {

/// Of the selection, or without one of the whole pooling.
Details detailsOf(const BevState& state);

Details detailsOfPixel(const BevState& state, int64_t pixel);
Details detailsOfPoint(const BevState& state, int64_t point);

/// Why the map looks odd, if the rig explains it.
QString noteOnRig(const BevState& state);

/// What a map says of the place under the pointer.
QString readoutOfPlace(const BevState& state, int64_t place, float value);

}  // namespace batchscope::widgets
