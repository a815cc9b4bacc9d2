#pragma once

#include <QPainter>

#include "widgets/bev/bev_state.h"
#include "widgets/common/colour_scale.h"

namespace batchscope::widgets {

/// Paints a camera's photo, which the scene must have.
void paintPhoto(QPainter& painter, const QRect& rect, const bev::Scene& scene, int64_t camera);

/// Paints the lidar's points and the boxes where the calibration says that the camera sees them.
void paintProjections(QPainter& painter, const QRect& rect, const BevState& state, int64_t camera);

/// Returns the colours of projected points, from near to far.
ColourScale scaleOfLidarDepths(const bev::BevView& view);

}  // namespace batchscope::widgets
