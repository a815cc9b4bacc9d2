#pragma once

#include <memory>

#include "engine/bev/operands.h"
#include "engine/bev/rules/calibration.h"

namespace batchscope::bev {

/// What to do about a blocking finding.
enum class OnFault : uint8_t {
  Stop,
  LeaveOut,  ///< The work goes on without what is faulty, so that the rest can be drawn.
};

/// An input on a device, past the blocking rules.
struct Problem {
  PoolingInput input;
  Verdicts verdicts;
  bool isBlocked = false;
  bool hasOperands = false;  ///< If it is set, all ranks and intervals are in range or left out.
  Operands operands;
  std::shared_ptr<const Rig> rig;  ///< It is null without geometry.
  PlacedPoints placed;
  Groups ownCells;  ///< It groups the points by their own cell.

  const Sizes& sizes() const { return operands.sizes; }
};

/// Runs the blocking rules, and builds the ranks or the intervals that were not supplied.
Problem prepare(const Context& context, PoolingInput input, OnFault onFault);

/// Prepares a batch without its own results, and stops at a blocking finding.
Problem problemToPool(const Context& context, const intake::Batch& batch);

/// Throws Error if the intervals overlap so much that summing them would seem to hang.
void requireSummableIntervals(Device& device, const Problem& problem);

}  // namespace batchscope::bev
