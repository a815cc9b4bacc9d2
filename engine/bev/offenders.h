#pragma once

#include <optional>

#include "engine/bev/pictures.h"
#include "engine/core/index_range.h"

namespace batchscope::bev {

/// Where the window can show something. Its numbers count through all samples.
struct Whereabouts {
  std::optional<int64_t> point;
  std::optional<int64_t> cell;
  IndexRange pixels;  ///< It is one pixel, or all pixels of a camera.
  std::optional<int64_t> channel;
};

Whereabouts whereaboutsOfPoint(const BevView& view, int64_t point);

Whereabouts whereaboutsOf(Pair pair, PairElement element);

/// Returns empty whereabouts if the view has left out what the finding is about.
Whereabouts whereaboutsOf(const BevView& view, const Finding& finding, int64_t offender);

/// Returns the first finding that is shown by comparing `pair`, or by comparing any pair if none is
/// given. Returns null if there is no such finding.
const Finding* comparedFinding(const BevView& view, std::optional<Pair> pair = std::nullopt);

/// Returns the choice that shows a finding best.
Choice choiceFor(const BevView& view, const Finding& finding, Choice choice);

}  // namespace batchscope::bev
