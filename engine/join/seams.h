#pragma once

// Shards that were cut from whole rows have no offsets to place them by. Where two of their chunks
// meet, the positions go on, and a shifted label names the first token of the next chunk.

#include <optional>
#include <vector>

#include "engine/join/signs.h"

namespace batchscope::join {

/// What the seams of some shards say for and against an order and a cut.
struct Seams {
  int64_t positionsFit = 0;
  int64_t positionsClash = 0;
  int64_t labelsFit = 0;
  int64_t labelsClash = 0;
  /// It counts the seams at which a mask changes. That seldom happens at the very slot where a row
  /// is cut.
  int64_t masksChange = 0;

  Seams& operator+=(const Seams& other);

  bool isBetterThan(const Seams& other) const;
};

/// Shards of one shape, in their order. One that is missing is null.
using Lineup = std::vector<const Signs*>;

struct Fit {
  Cut cut = Cut::Slices;
  Seams seams;
  bool isShown = true;  ///< It is not set if the other cut suits the shards as well.
};

/// Returns the cut of whole rows that suits the shards best. The positions decide, or else the
/// run's other steps, the labels, the trainer and the masks, in that order.
Fit bestFitOf(const Lineup& shards, std::optional<Cut> ofOtherSteps);

/// Returns the order in which the positions of the shards go on, as indices into them. It returns
/// nothing if there is none, or if two are equally good.
std::optional<std::vector<size_t>> orderBySeams(const Lineup& shards);

}  // namespace batchscope::join
