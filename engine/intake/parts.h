#pragma once

#include "engine/core/context.h"
#include "engine/intake/batch.h"

namespace batchscope::intake {

/// Joins the prompts and answers of a DPO or GRPO batch into rows, and keeps of the rest only what
/// has numbers for those answers. Returns false, and does nothing, for any other batch. Throws
/// Error if the parts do not go together.
bool joinParts(const Context& context, Batch& batch);

}  // namespace batchscope::intake
