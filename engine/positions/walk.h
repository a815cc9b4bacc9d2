#pragma once

#include <vector>

#include "engine/positions/prompt.h"

namespace batchscope::positions {

/// Where a variant puts each segment. Each start depends on the last, so this runs on the host,
/// once for each segment; kernels then number the tokens.
struct Walk {
  const Variant* variant = nullptr;
  std::vector<SegmentLayout> layouts;
  std::vector<double> ends;  ///< each sequence's largest position + 1, or 0 if it is empty

  /// A vision segment without a sound grid is numbered as text, so that it can be drawn.
  Walk(const Prompt& prompt, const Variant& followed);

  /// The next generated token's position, less the length that it is counted from.
  double deltaOf(const Prompt& prompt, int64_t sequence, bool countsPadding) const;

  /// As the variant has them.
  std::vector<double> deltas(const Prompt& prompt) const;

  Buffer<const Position> fill(Device& device, const PromptOnDevice& prompt) const;
};

/// On any axis.
double largestPositionOf(const SegmentLayout& layout, int64_t tokens);

/// "(2, 3, 4)"
std::string positionText(const Position& position);

}  // namespace batchscope::positions
