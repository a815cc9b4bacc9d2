#pragma once

// What the latency plot draws, as plain values.

#include "widgets/common/plot.h"
#include "widgets/profiling/profiling_state.h"

namespace batchscope::widgets {

/// Lines first and marks last. Those with a name make the legend.
std::vector<Plot::Series> latencySeries(const ProfilingState& state);

/// What lies outside the measurements, and a query's bracket.
std::vector<Plot::Band> latencyBands(const ProfilingState& state);

/// Null until it has been computed.
const profiling::Trace* traceOf(const ProfilingState& state, const DrawnSet& drawn);

}  // namespace batchscope::widgets
