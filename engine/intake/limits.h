#pragma once

// These limits keep a small dump from costing much time or memory. The readers bound its bytes and
// names, but an empty tensor may have axes of any length, and one tensor may be cut into many.

#include <cstdint>
#include <string_view>

#include "engine/core/dump.h"
#include "engine/core/settings.h"

namespace batchscope::intake {

/// Throws Error for a name of very many parts. Looking up all its ancestors takes quadratic time.
void requireShallowNames(const Dump& dump);

/// Throws Error if ids or labels, of rank 1 or 2, have too many tokens, or too many rows without
/// any.
void requireBoundedRows(std::string_view origin, const Tensor& tensor);

/// Limits to --max-names the number of tensors that are cut from stacks and jagged tensors.
class CutBudget {
 public:
  explicit CutBudget(const Settings& settings);

  /// Throws Error if the tensor of that name may not be cut into `count` pieces.
  void charge(std::string_view name, int64_t count);

 private:
  int64_t most_;
  int64_t left_;
};

}  // namespace batchscope::intake
