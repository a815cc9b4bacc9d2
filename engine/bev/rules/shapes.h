#pragma once

#include <optional>
#include <string>

#include "engine/bev/input.h"
#include "engine/report/finding.h"
#include "kernels/bev/arrangement.h"

namespace batchscope::bev {

/// What the shapes of an input say.
struct Sizes {
  Grid grid;
  Frustum frustum;
  int64_t channels = 0;  ///< 0 without feat
  bool featIsChannelFirst = false;
  std::string gradOrder;
  std::string outputOrder;  ///< empty if it is undeclared
  char outputFlip = 0;

  /// A row for each pixel.
  Arrangement featArrangement() const;
  Arrangement depthArrangement() const;

  /// A row for each cell.
  Arrangement gradOutArrangement() const;
  Arrangement outputArrangement() const;
};

/// The first tensor whose shape does not fit.
struct Misfit {
  Finding finding;

  /// Takes it out of an input, with what cannot be used without it. Returns false if too little
  /// would be left.
  bool (*takeOut)(PoolingInput& input);
};

/// Fills `sizes` as far as it gets. Throws Error for an empty or too large frustum or grid.
std::optional<Misfit> measureInput(const PoolingInput& input, Sizes& sizes);

}  // namespace batchscope::bev
