#pragma once

// A plan holds what pooling needs of the ranks, and is worked out once. Calls with other values
// reuse it.

#include <optional>

#include "engine/bev/problem.h"
#include "kernels/bev/bags.h"

namespace batchscope::bev {

/// Returns a bag for each cell of one sample, or of all. Throws Error if the intervals overlap so
/// much that their terms do not fit into memory.
Bags bagsOfCells(Device& device, const Operands& operands, Mode mode, int64_t sample = everySample);

/// What the two gradients need. It is in host memory.
class GradientPlan {
 public:
  /// `cells` are those that hold a point, in rising order.
  GradientPlan(Device& device, const Operands& operands, const Buffer<const int64_t>& cells);

  /// Each lies in memory as its tensor does.
  struct Gradients {
    Buffer<const float> depth;
    Buffer<const float> feat;
  };

  /// `feat` has its channels last.
  Gradients run(Device& device, const Buffer<const float>& depth, const Buffer<const float>& feat,
                const StoredElements& gradOut) const;

 private:
  Sizes sizes_;
  HostArray<int64_t> cells_;
  // These have an entry for each point.
  HostArray<int64_t> sources_;
  HostArray<int64_t> pixels_;
  HostArray<int64_t> placesOfCells_;
  Bags bagsOfPixels_;
};

/// Ranks that have been validated and grouped. It is in host memory, and so serves any device.
class Plan {
 public:
  /// The problem must be sound, and have depth and feat. With a grad_out, the plan also goes
  /// backward. Only the shapes of depth, feat and grad_out matter, not their values.
  Plan(Device& device, const Problem& problem);

  /// Throws Error if a blocking rule objects to the batch.
  static Plan of(const Context& context, const intake::Batch& batch);

  /// Returns `output`, and for a `gradOut` also `grad_depth` and `grad_feat`. Throws Error unless
  /// each tensor has the shape that was planned for.
  std::vector<NamedTensor> pool(const Context& context, const Tensor& depth, const Tensor& feat,
                                const std::optional<Tensor>& gradOut) const;

  // These take values that are loaded, with the channels of feat last.

  NamedTensor forward(Device& device, Span<const float> depth, Span<const float> feat) const;
  std::vector<NamedTensor> backward(Device& device, const Buffer<const float>& depth,
                                    const Buffer<const float>& feat,
                                    const StoredElements& gradOut) const;

  const Arrangement& outputArrangement() const { return arrangement_; }

  const Shape& outputShape() const { return outputShape_; }

 private:
  Sizes sizes_;
  Shape depthShape_;
  Shape featShape_;
  Shape gradOutShape_;
  Shape outputShape_;
  Arrangement arrangement_;
  Bags bags_;
  std::optional<GradientPlan> gradients_;
};

}  // namespace batchscope::bev
