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
  int64_t channels = 0;  ///< It is 0 if there is no feat.
  bool featIsChannelFirst = false;
  std::string gradOrder;
  std::string outputOrder;  ///< It is empty if the order is not declared.
  char outputFlip = 0;

  /// Returns the arrangement of feat, which has a row for each pixel.
  Arrangement featArrangement() const;
  Arrangement depthArrangement() const;

  /// Returns the arrangement of grad_out, which has a row for each cell.
  Arrangement gradOutArrangement() const;
  Arrangement outputArrangement() const;
};

/// The first tensor whose shape does not fit.
struct Misfit {
  Finding finding;

  /// Takes the tensor out of an input, along with what cannot be used without it. Returns false if
  /// too little would be left.
  bool (*takeOut)(PoolingInput& input);
};

/// Fills `sizes` as far as it gets, and returns the first misfit, if there is one. Throws Error for
/// a frustum or grid that is empty or too large.
std::optional<Misfit> measureInput(const PoolingInput& input, Sizes& sizes);

}  // namespace batchscope::bev
