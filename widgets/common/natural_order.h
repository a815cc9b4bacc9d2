#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace batchscope::widgets {

/// As people sort: numbers by value and before any text, and "k=64" before "k=512".
bool isNaturallyBefore(std::string_view a, std::string_view b);

/// Each text's place in that order. Equal texts share one.
std::vector<int64_t> naturalRanks(const std::vector<std::string_view>& texts);

}  // namespace batchscope::widgets
