#pragma once

#include <string>
#include <vector>

#include "engine/positions/walk.h"
#include "engine/report/finding.h"

namespace batchscope::positions {

/// The position ids of a batch under one variant.
struct ComputedPositions {
  Prompt prompt;
  Walk walk;
  std::vector<Finding> findings;
  std::vector<const Variant*> sameAs;
  std::vector<NamedTensor> tensors;  ///< It is empty unless Output::Tensors was asked for.

  /// Returns whether there is no error. If there is one, only the findings mean anything.
  bool isSound() const { return worstOf(findings) != Severity::Error; }

  /// Returns what `positions --json` prints.
  std::string toJson() const;
};

enum class Output : uint8_t { Summary, Tensors };

/// Computes the position ids, and ignores any that were dumped. Throws Error for a batch or
/// settings that it cannot work with.
ComputedPositions computePositions(const Context& context, const intake::Batch& batch,
                                   Output output);

}  // namespace batchscope::positions
