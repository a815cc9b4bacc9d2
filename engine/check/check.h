#pragma once

// Runs the areas on a batch, and gathers what they say in one report. It names no area.

#include "engine/check/areas.h"
#include "engine/report/report.h"

namespace batchscope {

/// Has each area add the settings that it can tell from the batch.
void completeBatch(const Context& context, intake::Batch& batch);

/// Runs every area that applies to the batch. An Error of one area is kept in the report as its
/// refusal, and the other areas go on.
BatchReport checkBatch(const Context& context, const intake::Batch& batch);

/// Returns the report on what one area has checked by itself, such as profiling tables.
BatchReport reportOf(AreaCheck checked, const Origin& origin, const Settings& settings);

/// Returns the rules that --ignore names. Throws Error for an unknown name.
RuleList ignoredRules(const Settings& settings);

/// Returns the findings with the worst first, and without those that --ignore names.
std::vector<Finding> withoutIgnored(std::vector<Finding> findings, const Settings& settings);

/// Throws Error for settings on which the check of every batch would fail.
void requireSoundSettings(const Settings& settings);

}  // namespace batchscope
