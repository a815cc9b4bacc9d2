#pragma once

#include "engine/audit/step_check.h"

namespace batchscope::audit {

/// The habits of a run are learnt from this many of its first steps.
inline constexpr int64_t stepsThatShowHabits = 3;

/// Returns what the names of a run say, with the habits that its first steps show. Throws as
/// checkStep does.
RunNames learnHabits(const StepList& steps, const ForEach& forEach);

}  // namespace batchscope::audit
