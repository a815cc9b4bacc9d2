#pragma once

// Where the lengths to plan with come from.

#include <string>

#include "engine/core/context.h"
#include "engine/intake/intake.h"

namespace batchscope::plan {

struct Lengths {
  std::string origin;  ///< for the user
  HostArray<int64_t> values;
};

/// Whether the dump has a tensor that is named as lengths are.
bool namesLengths(const Dump& dump);

/// The lengths that the dump names so, else those of its batch's sequences, else its only tensor.
/// `makeBatch` is called only if it is needed. Throws Error if there are none.
Lengths findLengths(const Context& context, const Dump& dump, const Settings& settings,
                    const std::function<intake::Batch()>& makeBatch);

/// Those of a batch's sequences, with any replacements spliced in.
Lengths lengthsOfBatch(const Context& context, const intake::Batch& batch);

}  // namespace batchscope::plan
