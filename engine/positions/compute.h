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
  std::vector<NamedTensor> tensors;  ///< if they were asked for

  /// If not, only the findings mean anything.
  bool isSound() const { return worstOf(findings) != Severity::Error; }

  /// What `positions --json` prints.
  std::string toJson() const;
};

enum class Output : uint8_t { Summary, Tensors };

/// It ignores any dumped ids. Throws Error for a batch or settings that it cannot work with.
ComputedPositions computePositions(const Context& context, const intake::Batch& batch,
                                   Output output);

}  // namespace batchscope::positions
