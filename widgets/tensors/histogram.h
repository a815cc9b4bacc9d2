#pragma once

#include <QPainter>

#include "engine/tensors/statistics.h"

namespace batchscope::widgets {

/// Heights follow the square root of the count, and any count above 0 shows.
void paintHistogram(QPainter& painter, const QRect& area, const tensors::Statistics& statistics,
                    const QColor& colour);

}  // namespace batchscope::widgets
