#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace batchscope::widgets {

/// Compares as people sort: numbers go by value and before any text, and "k=64" before "k=512".
bool isNaturallyBefore(std::string_view a, std::string_view b);

/// Returns each text's place in that order. Equal texts share a place.
std::vector<int64_t> naturalRanks(const std::vector<std::string_view>& texts);

}  // namespace batchscope::widgets
