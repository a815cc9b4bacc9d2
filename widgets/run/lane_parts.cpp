#include "widgets/run/lane_parts.h"

#include <array>

#include "widgets/common/theme.h"

namespace batchscope::widgets {

QColor colourOfVerdict(audit::Verdict verdict) {
  const std::array colours{theme().border, theme().fillOf(Severity::Info), theme().warning,
                           theme().text, theme().error};
  return colours.at(static_cast<size_t>(verdict));
}

double middleOfDump(const AxisScale& scale, int64_t dump) {
  return scale.left +
         (static_cast<double>(dump) + 0.5 - scale.window.first) * scale.pixelsPerElement();
}

void paintStepTrack(const LaneFrame& frame, const audit::Run& run) {
  constexpr int leastStepWidth = 24;
  frame.painter.fillRect(frame.rect, theme().track);
  for (const SegmentCell& cell : frame.scale.segmentCells(run.stepOffsets, leastStepWidth)) {
    if (cell.segments.size() == 1 && cell.left >= frame.rect.left()) {
      frame.painter.fillRect(cell.left, frame.rect.top(), 1, frame.rect.height(), theme().canvas);
    }
  }
}

}  // namespace batchscope::widgets
