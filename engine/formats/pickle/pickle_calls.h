#pragma once

// What the calls in a pickle would give, worked out from their arguments alone.

#include <string>

#include "engine/formats/reading.h"

namespace batchscope::formats {

/// Under the module's present name.
Global globalNamed(std::string_view module, std::string_view name);

/// A call that we do not understand makes a Record.
Value interpretCall(const Value& callee, const List& arguments, const std::string& fileName,
                    Reading& reading);

void giveState(const Value& object, const Value& state, const std::string& fileName,
               Reading& reading);

}  // namespace batchscope::formats
