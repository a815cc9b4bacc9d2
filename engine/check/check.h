#pragma once

// Runs every area that applies to an input.

#include "engine/bev/bev_view.h"
#include "engine/check/report.h"
#include "engine/core/dump.h"
#include "engine/intake/intake.h"
#include "engine/packing/batch_view.h"
#include "engine/positions/positions_view.h"
#include "engine/profiling/check.h"

namespace batchscope {

/// A batch of the intake, with the settings that its model supplies.
intake::Batch completeBatch(const Context& context, const intake::Intake& intake, size_t index);

/// Has no area's result if none applies.
BatchReport checkBatch(const Context& context, const intake::Batch& batch);

/// The batch as it is, with the findings of every area marked. Throws Error unless it is collated.
packing::BatchView checkForView(const Context& context, const intake::Batch& batch);

/// The batch's position ids, with the findings of every area. Throws Error if it has none.
positions::PositionsView positionsForView(const Context& context, const intake::Batch& batch,
                                          const positions::ViewChoice& choice);

/// The batch's pooling, without the findings of --ignore.
bev::BevView bevForView(const Context& context, const intake::Batch& batch);

/// Its one report is of the whole input.
CheckReport checkProfile(const Context& context, const profiling::Profile& profile,
                         const Settings& settings);

/// Likewise.
CheckReport checkTree(const Context& context, const trtllm::ResourceTree& tree,
                      const Settings& settings);

/// Checks each batch, or the one of --batch.
CheckReport checkBatches(const Context& context, const Dump& dump, const Settings& settings,
                         const Settings& fallbacks);

/// The same, but it throws Error if no area applies to any.
CheckReport checkDump(const Context& context, const Dump& dump, const Settings& settings,
                      const Settings& fallbacks = {});

}  // namespace batchscope
