#pragma once

#include <functional>
#include <string_view>

// Both programs share these exit codes, and this way of reporting a failure.

namespace batchscope {

inline constexpr int exitFine = 0;
/// This code means that there is an error-level finding, or a difference.
inline constexpr int exitFound = 1;
inline constexpr int exitBadInput = 2;

/// Prints "program: message" on stderr, with nothing in it that a terminal would obey.
void complain(std::string_view program, std::string_view message);

/// Returns the exit code of `run`. Whatever it throws becomes one line on stderr.
int runProgram(std::string_view program, const std::function<int()>& run);

}  // namespace batchscope
