#pragma once

#include <optional>

#include "engine/trtllm/rules/arrays.h"
#include "engine/trtllm/rules/results.h"

namespace batchscope::trtllm {

/// Reads the header of a sidecar that exists, and runs its rules. Returns nothing unless it fits
/// the prompts.
std::optional<StoredArray> readSidecar(Inspection& inspection, const ResultsCase& given);

/// Log probabilities, in one row for each row of the results.
struct LogProbs {
  HostArray<float> values;
  int64_t columns = 0;

  /// Returns a value, or nothing for a column that is not there. Column 0 is that of the first
  /// generated token.
  std::optional<float> at(int64_t row, int64_t column) const {
    return column >= 0 && column < columns ? std::optional(values[row * columns + column])
                                           : std::nullopt;
  }
};

/// Reads a sidecar of log probabilities, which are given for each step or summed. The result has no
/// columns unless the sidecar fits.
LogProbs readLogProbs(Inspection& inspection, const ResultsCase& given);

}  // namespace batchscope::trtllm
