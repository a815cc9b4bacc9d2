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
  Settings ofLeftOut;  ///< These settings are stored in the fields that the batch leaves out.
  std::vector<std::string> notes;
  std::vector<Defect> defects;
  std::vector<LeftOut> leftOut;
  std::string foreignLabels;  ///< See Batch.
  std::string place;          ///< An item of a list is "line 3" or "sample 2" in messages.
};

struct FoundBatches {
  std::vector<FoundBatch> batches;  ///< There is at least one.
  Settings ofOutside;            ///< These settings are stored in fields that belong to no batch.
  std::vector<LeftOut> outside;  ///< These are some of the tensors in no batch.
  Recognition recognition;
};

/// Says whether an area takes these fields as its own, so that they are no (x, y) pairs.
using Claim = bool (*)(const std::vector<Field>& fields);

/// Applies --map, and tells the batches of a dump apart: a list of batches, a list of samples, a
/// stack, or just one.
FoundBatches findBatches(const Dump& dump, const Settings& settings, Claim isClaimed);

}  // namespace batchscope::intake
