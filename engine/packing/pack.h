#pragma once

#include <vector>

#include "engine/core/context.h"
#include "engine/intake/batch.h"
#include "engine/packing/pack_summary.h"

namespace batchscope::packing {

struct PackedTensors {
  PackSummary summary;
  std::vector<NamedTensor> tensors;  ///< These are what the model is fed.
};

/// Packs a batch under its settings. Throws Error for one that cannot be packed.
PackedTensors pack(const Context& context, const intake::Batch& batch);

/// Returns only the figures and findings of a pack. It reads no embeddings and fills no slots.
PackSummary summarisePack(const Context& context, const intake::Batch& batch);

/// Returns whether a batch has replacements or their lengths, and so is not yet what the model is
/// fed.
bool hasReplacements(const intake::Batch& batch);

}  // namespace batchscope::packing
