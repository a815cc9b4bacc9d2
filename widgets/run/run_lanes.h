#pragma once

#include <vector>

#include "widgets/common/lane.h"
#include "widgets/common/view_heading.h"
#include "widgets/run/run_state.h"

namespace batchscope::widgets {

/// A strip of the run's plot. Its dumps lie along the axis, at the heights that `placing` gives.
struct RunLane {
  /// The labels of the lane's top and bottom.
  struct Limits {
    QString top;
    QString bottom;
    QString both;  ///< This is for a lane that is too low for a label at each end.
  };

  Lane lane;
  /// Given the lane's rectangle and scale, this returns a function from a dump to its y, or to NaN.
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
