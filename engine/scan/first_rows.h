#pragma once

#include "engine/scan/chunk_batch.h"

namespace batchscope::scan {

/// The first rows that hold this many tokens settle how a split is read.
inline constexpr int64_t tokensThatSettle = int64_t{1} << 20U;

/// What the first rows of a split show.
struct FirstRows {
  AlignedRows few;  ///< It has no tokens only if the whole split has none that can be used.
  bool mayBePadded = false;
  intake::Whole whole;
  /// These findings are about columns that seem to have a role, and were given none.
  std::vector<Finding> lookalikes;

  Settled settledAs(intake::Whole assumed) const {
    return {mayBePadded, std::make_shared<const intake::Whole>(std::move(assumed))};
  }
};

/// Checks the first rows as a batch of their own, by the split's plan or by another one.
FirstRows readFirstRows(const Split& split, const ColumnPlan& plan);

inline FirstRows readFirstRows(const Split& split) {
  return readFirstRows(split, split.plan);
}

}  // namespace batchscope::scan
