#pragma once

#include <vector>

#include "widgets/common/lane.h"
#include "widgets/common/view_heading.h"
#include "widgets/run/run_state.h"

namespace batchscope::widgets {

/// A strip of the run's plot. Its dumps lie along the axis, and up it as `yOf` says.
struct RunLane {
  /// What its two ends stand for.
  struct Limits {
    QString top;
    QString bottom;
    QString both;  ///< for a lane that is too low to have one at each end
  };

  Lane lane;
  /// For a lane of that rectangle and scale: each dump's y, or NaN.
  std::function<std::function<double(int64_t dump)>(const QRect&, const AxisScale&)> placing;
  std::function<Limits(const AxisScale&)> limits;
  bool showsFindings = false;
  bool leadsToOriginals = false;  ///< A click on a dump that repeats another opens that one.
};

/// Returns the lanes of the steps, of the findings by rank, of any repeats, and of each measure
/// that some dump has. The state must have a run.
std::vector<RunLane> lanesOfRun(const RunState& state);

RunLane findingsLane(const RunState& state);
RunLane repeatsLane(const audit::Run& run);
RunLane measureLane(const audit::Run& run, audit::Measure measure, const QString& title);

void paintRunOverview(const LaneFrame& frame, const audit::Run& run);

std::vector<LegendEntry> legendOfRun(const audit::Run& run);

}  // namespace batchscope::widgets
