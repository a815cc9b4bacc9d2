#pragma once

#include <vector>

#include "engine/intake/collated.h"
#include "engine/packing/batch_view.h"

namespace batchscope::packing {

/// A collated batch as it is, with `findings` marked in it. They may be those of any area.
BatchView viewAsDumped(const Context& context, const intake::Batch& batch,
                       const intake::Collated& collated, CheckSummary summary,
                       std::vector<Finding> findings);

}  // namespace batchscope::packing
