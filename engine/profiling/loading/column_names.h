#pragma once

#include <string_view>

namespace batchscope::profiling {

/// Returns the unit that a name such as time_ms or "Duration (µs)" gives its column, or else "us".
std::string_view unitInName(std::string_view column);

/// Returns the unit that a name or a cell states, or an empty text if it states none.
std::string_view unitStatedIn(std::string_view text);

/// Returns whether a name such as time_min or time_cycles states no unit, yet may mean another one
/// than microseconds.
bool hintsAtOtherUnit(std::string_view column);

/// Returns whether a name such as tokens/s, GB/s or TFLOPS is that of a rate, and of no time.
bool namesRate(std::string_view column);

/// Returns whether a name such as time_ms or latency means how long something took. The name of a
/// start time or of a standard deviation does not.
bool namesTime(std::string_view column);

/// Returns whether a name such as run or seed tells repeated measurements of one case apart.
bool namesRepeat(std::string_view column);

double inMicroseconds(double time, std::string_view unit);

}  // namespace batchscope::profiling
