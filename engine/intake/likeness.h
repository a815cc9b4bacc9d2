#pragma once

// Tells a tensor's role from its values, where its name does not.

#include <optional>

#include "engine/core/context.h"
#include "kernels/intake/likeness.h"

namespace batchscope::intake {

/// What the values of a tensor show of its role.
struct Likeness {
  LikenessCounts counts;
  int64_t size = 0;

  /// Returns the offset, 0 or 1, at which more than that share of its values are the ids.
  std::optional<int64_t> echoOffset(double leastShare = 0.5) const;

  bool countsLikePositions() const;

  /// Returns whether it holds nothing but 0 and 1.
  bool isMask() const { return size > 0 && counts.noFlags == 0; }
};

enum class Alignment : uint8_t { Left, Right };

/// Holds a tensor against the ids, row by row as far as both have rows. Both have rank 1 or 2. If
/// their widths differ, the rows are aligned at that end.
Likeness likenessOf(const Context& context, const Tensor& tensor, const Tensor& ids,
                    Alignment alignment = Alignment::Left);

/// Returns whether a tensor of another shape than the ids nearly copies them, at either end of the
/// rows. The targets of a seq2seq model have a shape of their own, but do not.
bool nearlyCopiesIds(const Context& context, const Tensor& tensor, const Tensor& ids);

}  // namespace batchscope::intake
