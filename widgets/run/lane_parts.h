// These functions are shared by the lanes of a run.
#pragma once

#include "engine/audit/run.h"
#include "widgets/common/lane.h"

namespace batchscope::widgets {

QColor colourOfVerdict(audit::Verdict verdict);
double middleOfDump(const AxisScale& scale, int64_t dump);

/// Paints the lane's ground, with a line between steps that are wide enough to tell apart.
void paintStepTrack(const LaneFrame& frame, const audit::Run& run);

}  // namespace batchscope::widgets
