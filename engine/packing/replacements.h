#pragma once

#include <optional>
#include <string>

#include "engine/core/context.h"
#include "engine/intake/batch.h"

namespace batchscope::packing {

/// What takes the place of the placeholders, in whichever of its three forms it was stored.
struct Replacements {
  std::string origin;             ///< the tensor that gave the lengths; empty if there is none
  HostArray<int64_t> offsets;     ///< 0, then the running sums of the lengths
  HostArray<int64_t> firstRows;   ///< where each one's vectors begin
  std::optional<Tensor> vectors;  ///< its last axis is H; the others are rows

  int64_t count() const { return offsets.size() - 1; }

  int64_t frames() const { return offsets[count()]; }
};

/// `embeds` is null in ids-only mode, where only the lengths matter.
Replacements readReplacements(const Context& context, const intake::Batch& batch,
                              const intake::Field* embeds);

/// Throws Error unless the field holds integers.
void requireIntegers(const intake::Field& field);

}  // namespace batchscope::packing
