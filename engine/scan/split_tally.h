#pragma once

// What the chunks of a split add up to. The sum does not depend on their sizes or their order.

#include "engine/dataset/duplicates.h"
#include "engine/dataset/summary.h"
#include "engine/scan/chunk_batch.h"
#include "engine/scan/row_profile.h"

namespace batchscope::scan {

/// One finding, over all chunks that have it.
struct Offence {
  Finding first;  ///< It is as the chunk of its first offender gave it.
  int64_t count = 0;
  dataset::OffendingRows rows;
  AlignedRows witness;  ///< It is the row of the first offender or example, or has no rows.

  void merge(Offence other);
};

struct SplitTally {
  dataset::Summary summary;
  intake::Census census;
  std::map<intake::Question, bool> answers;
  std::map<FindingKey, Offence> offences;
  dataset::SampleIndex samples;
  std::optional<RowProfile> profile;
  std::map<int64_t, HostArray<int64_t>> lengthsByFirstRow;  ///< It is kept with a profile.
};

/// This variant marks the findings on whole rows, which the scan makes itself. No rule uses it.
inline constexpr uint32_t variantOfRows = UINT32_MAX;

/// Returns whether two samples with the same ids are the same sample.
bool canCompareSamples(const Split& split, const intake::Conventions& conventions);

/// Checks a chunk, and returns the step that adds it to the tally.
std::function<void()> tallyChunk(const Context& context, const Split& split,
                                 const AlignedRows& rows, const Settled& settled,
                                 SplitTally& tally);

}  // namespace batchscope::scan
