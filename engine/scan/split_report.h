#pragma once

#include "engine/report/report.h"
#include "engine/scan/first_rows.h"
#include "engine/scan/split_tally.h"

namespace batchscope::scan {

/// Returns the report on the rows that have been added up. `whole` has their census.
BatchReport reportOnSplit(const Split& split, const FirstRows& first, intake::Whole whole,
                          const SplitTally& tally);

/// Adds a finding on the rows of a split, unless --ignore names its rule.
void addToSplitReport(BatchReport& report, Finding finding);

}  // namespace batchscope::scan
