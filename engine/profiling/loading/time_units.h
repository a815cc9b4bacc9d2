#pragma once

#include <string_view>

namespace batchscope::profiling {

/// Returns the unit that a name such as time_ms or "Duration (µs)" gives its column, or else "us".
std::string_view unitInName(std::string_view column);

double inMicroseconds(double time, std::string_view unit);

}  // namespace batchscope::profiling
