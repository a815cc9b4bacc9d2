#pragma once

// Prompts that are spelled in letters, and what `positions` and `check` make of them.

#include "engine/positions/compute.h"
#include "tests/support/checking.h"

namespace batchscope::test {

/// A JSON dump with the keys of `more` too. S, E, I and V are Qwen2-VL's markers and placeholders,
/// a dot is masked padding, a slash ends a row, and any other letter is text.
std::string promptJson(std::string_view letters, std::string_view more = {});

positions::ComputedPositions computedFor(const Dump& dump, std::string_view flagWords = {},
                                         Device& device = strictContext().device);
positions::ComputedPositions computedFor(std::string_view json, std::string_view flagWords = {});

/// One row of the written position_ids, over all rows of the batch: "0 1 2 2 4".
QString axisOf(const positions::ComputedPositions& computed, int64_t axis);

struct PositionsAndFindings : positions::PositionsSummary {
  std::vector<Finding> findings;
};

PositionsAndFindings checkedPositionsOf(std::string_view json, std::string_view flagWords = {});

/// As outlineOf, and with "#2" for the entry of a tensor that has no rows.
QString positionFindingsIn(std::string_view json, std::string_view flagWords = {});

std::vector<std::string> variantNamesOf(const std::vector<const positions::Variant*>& variants);

}  // namespace batchscope::test
