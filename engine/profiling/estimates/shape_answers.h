#pragma once

// Estimates for the shapes that a user asks about, each with the rows behind it or the reason why
// there is none.

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "engine/profiling/estimates/shape_reader.h"
#include "engine/profiling/queries/answer.h"

namespace batchscope::profiling {

/// A shape that can be answered, near one that cannot.
struct NearShape {
  SweptShape shape;
  ShapeEstimate estimate;
};

struct ShapeAnswer {
  Basis basis() const;

  /// Returns whether the query names a sweep and a size on each axis, even if it is a miss.
  bool isOnSurface() const { return !refusal || refusal->reason >= Refusal::Reason::OutOfRange; }

  /// Says in plain words how the answer came about, or why there is none.
  std::string story() const;

  /// Returns how far the range reaches from the estimate, as ln(high / time).
  double reach() const;

  SharedSurface surface;
  SweptShape shape;
  ShapeEstimate estimate;
  HostArray<WeightedPoint> sources;        ///< They name points of the surface.
  std::shared_ptr<const Refusal> refusal;  ///< It is set for a miss.
  std::vector<NearShape> nearest;          ///< The nearest comes first.
};

/// Fits the tables that a query could mean. Throws Error if there are none.
std::vector<SharedSurface> surfacesOf(const Context& context, const Profile& profile);

/// Answers each query from the one of the surfaces that knows most of its columns. A miss is an
/// answer too. Throws Error if two surfaces fit a query equally well.
std::vector<ShapeAnswer> answerShapes(const Context& context,
                                      const std::vector<SharedSurface>& surfaces,
                                      const ShapeQueries& queries);

}  // namespace batchscope::profiling
