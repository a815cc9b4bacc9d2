#pragma once

#include <array>
#include <vector>

#include "engine/plan/lengths.h"
#include "engine/plan/plan.h"
#include "kernels/common/pyramid.h"

namespace batchscope::plan {

struct BinnedSequence {
  int64_t bin = 0;
  int64_t offset = 0;
  int64_t size = 0;
  int64_t sequence = 0;
};

struct StrategyView {
  Pyramid<IntegerExtent> fills;
  HostArray<int64_t> costs;
  /// They are sorted by bin and offset. The list is empty if there are too many to draw.
  std::vector<BinnedSequence> sequences;

  std::span<const BinnedSequence> sequencesOf(int64_t bin) const;
};

struct EfficiencyCurve {
  std::vector<double> capacities;
  std::array<std::vector<double>, allStrategies.size()> efficiencies;
  std::vector<double> tokensKept;  ///< These are shares of all tokens.
  int64_t stride = 1;              ///< The curve samples one length in this many.
};

/// A plan with all that views need to draw it.
struct PlanView {
  Lengths lengths;
  PlanSummary summary;
  std::array<StrategyView, allStrategies.size()> strategies;
  EfficiencyCurve curve;

  const StrategyView& of(Strategy strategy) const {
    return strategies.at(static_cast<size_t>(strategy));
  }
};

/// Plans all strategies for the views. Without --capacity, it takes the least power of two that
/// holds the longest sequence. Throws Error if there is nothing to pack.
PlanView planForView(const Context& context, Lengths lengths, Settings settings);

}  // namespace batchscope::plan
