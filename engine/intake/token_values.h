#pragma once

#include <vector>

#include "engine/intake/slot_fields.h"

namespace batchscope::intake {

/// A tensor of floats with a number for each token or each row, such as losses, log-probabilities
/// or advantages.
struct TokenValues {
  const Field* field = nullptr;
  /// Its first column is about the token in this column of the ids, and its last column is about
  /// their last.
  int64_t firstColumn = 0;
  bool isOfRows = false;
};

/// Finds the TokenValues among the tensors that have no other role. One that is narrower than the
/// ids counts if it is one slot short, as log-probabilities are, or as wide as the answers.
std::vector<TokenValues> findTokenValues(const Batch& batch, const SlotFields& fields);

}  // namespace batchscope::intake
