#pragma once

// These functions step through rising indices. `nextIndex` and `nextOffender` start from a
// selection, and wrap round at the ends.

#include <optional>
#include <span>
#include <vector>

#include "engine/core/index_range.h"
#include "engine/report/finding.h"

namespace batchscope::widgets {

std::optional<int64_t> nextIndex(std::span<const int64_t> indices, IndexRange from, int direction);

std::optional<int64_t> nextOffender(const std::vector<Finding>& findings, IndexRange from,
                                    int direction);

/// Returns the nearest index past `from` in a direction, without wrapping round.
std::optional<int64_t> nextAmong(std::span<const int64_t> indices, int64_t from, int direction);

}  // namespace batchscope::widgets
