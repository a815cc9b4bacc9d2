#pragma once

#include <string>
#include <vector>

#include "engine/core/context.h"
#include "engine/intake/containers.h"

namespace batchscope::intake {

/// Turns a dump into batches, whatever names and containers its trainer used.
class Intake {
 public:
  /// Applies --map and finds the batches. Of tensor data it reads only jagged offsets and
  /// settings. Throws Error for a dump past the limits.
  /// `fallbacks`, such as a tokenizer's, count where neither `settings` nor the dump has a value.
  Intake(const Dump& dump, Settings settings, Settings fallbacks = {}, Claim isClaimed = nullptr);

  /// Returns the names of the batches, or one empty name if the dump is one batch.
  std::vector<std::string> batchNames() const;

  /// Returns the index of the batch that --batch names, or of the only one. Otherwise it throws an
  /// Error that lists the names.
  size_t chosenBatch() const;

  Batch makeBatch(const Context& context, size_t index) const;

 private:
  Settings settings_;
  Settings fallbacks_;
  FoundBatches found_;
};

}  // namespace batchscope::intake
