#pragma once

#include <vector>

#include "engine/positions/prompt.h"

namespace batchscope::positions {

/// Where a variant puts each segment. Each start depends on the last, so this runs on the host,
/// once for each segment; kernels then number the tokens.
struct Walk {
  const Variant* variant = nullptr;
  std::vector<SegmentLayout> layouts;
  std::vector<double> ends;  ///< Each is a sequence's largest position + 1, or 0 if it is empty.

  /// A vision segment without a sound grid is numbered as text, so that it can be drawn.
  Walk(const Prompt& prompt, const Variant& followed);

  /// Returns the position of the next generated token, less the sequence's length. With
  /// `countsPadding`, that length is the width of the row.
  double deltaOf(const Prompt& prompt, int64_t sequence, bool countsPadding) const;

  /// Returns each sequence's delta, counting the padding if the variant does and the batch is not
  /// packed.
  std::vector<double> deltas(const Prompt& prompt) const;

  Buffer<const Position> fill(Device& device, const PromptOnDevice& prompt) const;
};

/// Returns the largest position, on any axis, of a segment with that many tokens.
double largestPositionOf(const SegmentLayout& layout, int64_t tokens);

/// Returns a text such as "(2, 3, 4)".
std::string positionText(const Position& position);

}  // namespace batchscope::positions
