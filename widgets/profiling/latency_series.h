#pragma once

// These functions return what the latency plot draws, as plain values.

#include "widgets/common/plot.h"
#include "widgets/profiling/profiling_state.h"

namespace batchscope::widgets {

/// Returns the series, with lines first and marks last. Those with a name make the legend.
std::vector<Plot::Series> latencySeries(const ProfilingState& state);

/// Returns the bands for what lies outside the measurements, a query's bracket, and a marked gap.
std::vector<Plot::Band> latencyBands(const ProfilingState& state);

/// Returns the trace of a set, or null until it has been computed.
const profiling::Trace* traceOf(const ProfilingState& state, const DrawnSet& drawn);

}  // namespace batchscope::widgets
