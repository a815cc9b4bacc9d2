#pragma once

// Where the lengths to plan with come from.

#include <string>

#include "engine/core/context.h"
#include "engine/intake/intake.h"

namespace batchscope::plan {

struct Lengths {
  std::string origin;  ///< It tells the user where the lengths were found.
  HostArray<int64_t> values;
};

/// Returns whether the dump has a tensor under one of the names for lengths.
bool namesLengths(const Dump& dump);

/// Returns the tensor that is named as lengths, or else the lengths of the batch's sequences, or
/// else the dump's only tensor. `makeBatch` is called only if it is needed. Throws Error if there
/// are none.
Lengths findLengths(const Context& context, const Dump& dump, const Settings& settings,
                    const std::function<intake::Batch()>& makeBatch);

/// Returns the lengths of a batch's sequences, with any replacements spliced in.
Lengths lengthsOfBatch(const Context& context, const intake::Batch& batch);

}  // namespace batchscope::plan
