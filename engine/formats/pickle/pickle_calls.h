#pragma once

// These functions work out what the calls in a pickle would return, from their arguments alone.

#include <string>

#include "engine/formats/reading.h"

namespace batchscope::formats {

/// Returns a global under the present name of its module, such as builtins for __builtin__.
Global globalNamed(std::string_view module, std::string_view name);

/// Returns the value of a call. A call that we do not understand makes a Record.
Value interpretCall(const Value& callee, const List& arguments, const std::string& fileName,
                    Reading& reading);

void giveState(const Value& object, const Value& state, const std::string& fileName,
               Reading& reading);

}  // namespace batchscope::formats
