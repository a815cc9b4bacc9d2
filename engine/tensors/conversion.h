#pragma once

#include "engine/core/dump.h"
#include "engine/core/settings.h"

namespace batchscope::tensors {

/// A dump as tensors alone, which is all that an npz or a safetensors file holds.
struct Conversion {
  std::vector<NamedTensor> tensors;
  int64_t texts = 0;       ///< So many texts were left out.
  int64_t unreadable = 0;  ///< So many items were left out, since they cannot be read.
};

/// Returns a plain number or truth value as a tensor of rank 0, and nothing for any other value.
std::optional<Tensor> asScalarTensor(const Attribute& value);

/// Keeps what `check` goes by: a plain number becomes a tensor of rank 0, and a jagged tensor
/// becomes its rows. Throws Error if something with a role cannot be read or used, and would then
/// pass for absent.
Conversion convertToTensors(const Dump& dump, const Settings& settings);

}  // namespace batchscope::tensors
