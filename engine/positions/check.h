#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/core/finding.h"
#include "engine/positions/expansion.h"
#include "kernels/positions/ids.h"

namespace batchscope::positions {

struct PositionsSummary {
  std::string model;  ///< empty if the batch is not supported
  bool isGuessed = false;
  bool wasExpanded = false;  ///< so that the findings' offenders are not the batch's slots
  bool wasCompared = false;
  std::vector<const Variant*> matches;
  const Variant* closest = nullptr;
  std::vector<Finding> findings;
  std::vector<Unchecked> unchecked;

  /// "qwen2-vl (guessed); the dump matches hf-4.51, vllm"
  std::string headline() const;

  /// Writes the key `positions` and its object.
  void writeJson(JsonWriter& json) const;
};

struct CheckedPositions {
  PositionsSummary summary;
  std::shared_ptr<const PreparedPrompt> prepared;  ///< null if the batch is not supported
  Buffer<const Position> dumped;                   ///< empty unless it has ids of 3 or 4 axes
};

/// Whether it has ids, and a grid, ids of rank 3 or a named model.
bool hasPositionsToCheck(const intake::Batch& batch);

/// Whatever is wrong with the batch is a finding. Throws Error for settings that do not fit it.
CheckedPositions checkPositions(const Context& context, const intake::Batch& batch);

}  // namespace batchscope::positions
