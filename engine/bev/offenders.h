#pragma once

#include <optional>

#include "engine/bev/pictures.h"
#include "engine/core/index_range.h"

namespace batchscope::bev {

/// Where the window can show something. Its numbers count through all samples.
struct Whereabouts {
  std::optional<int64_t> point;
  std::optional<int64_t> cell;
  IndexRange pixels;  ///< one, or all of a camera's
  std::optional<int64_t> channel;
};

Whereabouts whereaboutsOfPoint(const BevView& view, int64_t point);

Whereabouts whereaboutsOf(Pair pair, PairElement element);

/// Nowhere if the view has left out what the finding is about.
Whereabouts whereaboutsOf(const BevView& view, const Finding& finding, int64_t offender);

/// The first finding that is shown by comparing `pair`, or any pair. Null if there is none.
const Finding* comparedFinding(const BevView& view, std::optional<Pair> pair = std::nullopt);

/// The choice that shows a finding best.
Choice choiceFor(const BevView& view, const Finding& finding, Choice choice);

}  // namespace batchscope::bev
