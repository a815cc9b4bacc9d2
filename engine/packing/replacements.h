#pragma once

#include <optional>
#include <string>

#include "engine/core/context.h"
#include "engine/intake/batch.h"

namespace batchscope::packing {

/// What takes the place of the placeholders, in whichever of its three forms it was stored.
struct Replacements {
  /// It names the tensor that gave the lengths, and is empty if there is none.
  std::string origin;
  HostArray<int64_t> offsets;     ///< They are 0, and then the running sums of the lengths.
  HostArray<int64_t> firstRows;   ///< The vectors of each replacement begin at this row.
  std::optional<Tensor> vectors;  ///< Its last axis is H, and the others count rows.

  int64_t count() const { return offsets.size() - 1; }

  int64_t frames() const { return offsets[count()]; }
};

/// `embeds` is null in ids-only mode, where only the lengths matter.
Replacements readReplacements(const Context& context, const intake::Batch& batch,
                              const intake::Field* embeds);

/// Throws Error unless the field holds integers.
void requireIntegers(const intake::Field& field);

}  // namespace batchscope::packing
