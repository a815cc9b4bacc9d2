#pragma once

#include <string_view>
#include <vector>

#include "engine/formats/reading.h"

namespace batchscope::formats {

/// Walks a tree depth first, and adds what it holds to `dump`. A root that is itself a tensor or a
/// plain value is named `stem`.
void nameEntries(const Value& root, std::string_view stem, Reading& reading, Dump& dump);

[[noreturn]] void failTooManyNames(int64_t limit);

}  // namespace batchscope::formats
