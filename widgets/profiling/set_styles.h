#pragma once

// These functions tell the sets on the plots apart. Colour stands for the curve and dashes for the
// method. If one curve is drawn alone, colour stands for the method too.

#include "widgets/common/plot.h"
#include "widgets/profiling/profiling_state.h"

namespace batchscope::widgets {

/// Returns the style of a set's marks, as a series without data or a name.
Plot::Series marksOfSet(const ProfilingState& state, const DrawnSet& drawn);

/// Returns the style of a set's line. `method` is an index into the state's methods.
Plot::Series lineOfSet(const ProfilingState& state, const DrawnSet& drawn, size_t method);

/// Returns the shortest name that tells a set from the others that are drawn.
QString nameOfSet(const ProfilingState& state, const DrawnSet& drawn);

/// Returns a set's whole name, for an exported file, which has no heading to complete it.
QString fullNameOfSet(const ProfilingState& state, const DrawnSet& drawn);

/// Returns a text such as "linear" or "auto: pchip".
QString methodText(profiling::Method method, profiling::Method used);

/// Gives a plot the margins, the zoom and the pan that keep its x axis in line with the other's.
void shareSizeAxis(Plot& plot, ProfilingState& state);

}  // namespace batchscope::widgets
