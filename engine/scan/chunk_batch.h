#pragma once

#include "engine/intake/chunk.h"
#include "engine/packing/check.h"
#include "engine/scan/split.h"
#include "kernels/device/device_runner.h"

namespace batchscope::scan {

/// How the chunks of a split are read, besides what its plan says.
struct Settled {
  bool mayBePadded = false;  ///< See intake::Chunk.
  std::shared_ptr<const intake::Whole>
      whole;  ///< It is null until the first rows have been checked.
};

/// Returns rows that were read by that plan as a batch, which shares their memory.
intake::Batch batchOfRows(const Split& split, const ColumnPlan& plan, const AlignedRows& rows,
                          const Settled& settled);

/// Runs the rules that fit samples. The rows must have tokens.
packing::CheckedBatch checkRows(const Context& context, const Split& split,
                                const intake::Batch& batch, const intake::Collated& collated);

/// Checks a few rows on the split's device, outside a scan.
packing::CheckedBatch checkFewRows(const Split& split, const ColumnPlan& plan,
                                   const AlignedRows& rows, const Settled& settled);

}  // namespace batchscope::scan
