#pragma once

#include "engine/core/context.h"
#include "engine/intake/batch.h"
#include "kernels/intake/slot_facts.h"
#include "kernels/intake/starts.cuh"

namespace batchscope::intake {

/// The fields of a collated batch that have an element for each slot. One that is absent, or has
/// another shape than the rows, is null. They point into the batch.
struct SlotFields {
  int64_t rows = 0;
  int64_t width = 0;

  const Field* ids = nullptr;
  const Field* lossMask = nullptr;
  const Field* mask = nullptr;
  const Field* paddingMask = nullptr;
  const Field* seqIdx = nullptr;
  const Field* positions = nullptr;
  const Field* axisPositions = nullptr;  ///< It is set in place of `positions` for M-RoPE ids.
  AxisStrides axes;

  bool fits(const Field& field) const;

  /// Loads all tensors but the labels and the padding mask, whose use depends on the dialect.
  SlotTensors load(const Context& context, const Segments& storedRows) const;
};

/// Gives the shape of the ids to position ids that are one row for all, as models broadcast them,
/// or that are flattened.
void spreadPositions(Batch& batch);

/// Returns whether the batch has ids, or else integer labels, of rank 1 or 2.
bool isCollated(const Batch& batch);

/// Throws Error unless isCollated holds for the batch.
SlotFields findSlotFields(const Batch& batch);

}  // namespace batchscope::intake
