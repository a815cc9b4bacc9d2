#pragma once

#include "engine/intake/collated.h"
#include "engine/packing/check_summary.h"
#include "engine/report/traits.h"

namespace batchscope::packing {

/// Returns the task and the chat policy, and no digest.
Traits traitsOf(const CheckSummary& summary);

/// Returns what an audit keeps of a checked batch, to compare it with other ranks and steps.
Traits traitsOf(const Context& context, const intake::Batch& batch,
                const intake::Collated& collated, const CheckSummary& summary);

}  // namespace batchscope::packing
