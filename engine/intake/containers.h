#pragma once

#include <string>
#include <vector>

#include "engine/intake/batch.h"
#include "engine/intake/limits.h"

namespace batchscope::intake {

/// The fields of one batch, as they were stored.
struct FoundBatch {
  std::string name;
  std::vector<Field> fields;
  Settings ofLeftOut;  ///< what the fields that it leaves out store
  std::vector<std::string> notes;
};

struct FoundBatches {
  std::vector<FoundBatch> batches;  ///< at least one
  Settings ofOutside;               ///< what the fields in no batch store
};

/// Says whether an area takes these fields as its own, so that they are no (x, y) pairs.
using Claim = bool (*)(const std::vector<Field>& fields);

/// Tells the batches of a dump apart: a list of batches, a list of samples, a stack, or just one.
FoundBatches findBatches(std::vector<Field> fields, CutBudget& budget, Claim isClaimed);

}  // namespace batchscope::intake
