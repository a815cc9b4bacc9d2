#pragma once

// How the sets on the plots are told apart. Colour is the curve and dashes are the method; a curve
// that is drawn alone leaves colour to the methods too.

#include "widgets/common/plot.h"
#include "widgets/profiling/profiling_state.h"

namespace batchscope::widgets {

/// Without data or a name.
Plot::Series marksOfSet(const ProfilingState& state, const DrawnSet& drawn);

/// `method` is a place in the state's methods.
Plot::Series lineOfSet(const ProfilingState& state, const DrawnSet& drawn, size_t method);

/// As short as tells it from the others that are drawn.
QString nameOfSet(const ProfilingState& state, const DrawnSet& drawn);

/// For a file, which has no heading to complete it.
QString fullNameOfSet(const ProfilingState& state, const DrawnSet& drawn);

/// "linear", or "auto: pchip".
QString methodText(profiling::Method method, profiling::Method used);

/// Gives a plot the margins, the zoom and the pan that keep its x axis in line with the other's.
void shareSizeAxis(Plot& plot, ProfilingState& state);

}  // namespace batchscope::widgets
