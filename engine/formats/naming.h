#pragma once

#include <string_view>
#include <vector>

#include "engine/formats/reading.h"

namespace batchscope::formats {

/// Walks a tree depth first and names what it holds. A root that is itself a tensor or a plain
/// value is named `stem`.
std::vector<Entry> nameEntries(const Value& root, std::string_view stem, Reading& reading);

[[noreturn]] void failTooManyNames(int64_t limit);

}  // namespace batchscope::formats
