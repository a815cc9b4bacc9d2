#pragma once

// Preference pairs and the groups of a rollout, cut where their answers part.

#include <optional>
#include <vector>

#include "engine/core/index_range.h"

namespace batchscope::packing {

struct BatchView;
struct ValueSeries;

/// An answer's advantage. `least` and `most` differ if its tokens have different advantages. If any
/// token has NaN or an infinity, both hold that.
struct Advantage {
  float least = 0;
  float most = 0;
};

/// One sequence of a pair or a group. Its two ranges cover its span, padding included.
struct ShownAnswer {
  int64_t sequence = 0;
  IndexRange shared;
  IndexRange own;
  int64_t ownTokens = 0;
  std::optional<Advantage> advantage;
};

struct ShownAnswers {
  std::vector<ShownAnswer> answers;  ///< It is never empty. A pair has the chosen answer first.
  int64_t sharedTokens = 0;
};

/// Cuts the answer sets of a dumped batch. A pair is cut where its two part. A group is cut no
/// later than its first trained token, so that each completion shows whole. `advantages` may be
/// null.
std::vector<ShownAnswers> cutAnswers(const BatchView& view, const ValueSeries* advantages);

}  // namespace batchscope::packing
