#pragma once

#include <string>
#include <vector>

#include "engine/intake/batch.h"

namespace batchscope::intake {

/// The fields of one batch, as they were stored.
struct FoundBatch {
  std::string name;
  std::vector<Field> fields;
  std::vector<Field> leftOut;  ///< they still give settings
  std::vector<std::string> notes;
};

struct FoundBatches {
  std::vector<FoundBatch> batches;  ///< at least one
  std::vector<Field> outside;       ///< in no batch
};

/// Tells the batches of a dump apart: a list of batches, a list of samples, a stack, or just one.
FoundBatches findBatches(std::vector<Field> fields);

}  // namespace batchscope::intake
