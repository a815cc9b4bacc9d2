#pragma once

// The one reading of where a batch's sequences lie, for every area.

#include <optional>

#include "engine/intake/labels.h"
#include "engine/intake/offsets.h"
#include "engine/intake/shard.h"

namespace batchscope::intake {

/// A batch as its trainer collated it, on a device. It points into the batch. However broken the
/// batch is, its spans cover its slots.
struct Collated {
  SlotFields fields;
  Dialect detected = Dialect::Padded;
  Dialect dialect = Dialect::Padded;  ///< the same, unless --dialect names another
  std::optional<Offsets> offsets;
  Shard shard;
  int64_t base = 0;  ///< the least unmasked position

  /// One row of offsets joins all stored rows into one.
  int64_t rows = 0;
  int64_t width = 0;

  LabelReading labels;
  SlotTensors tensors;
  Segments storedRows;
  SpanLayout layout;
  HostArray<int64_t> spanOffsets;
  FoundSequences sequences;

  bool isJoined() const { return rows != fields.rows; }

  int64_t slotCount() const { return rows * width; }
};

/// Throws Error unless isCollated.
Collated readCollated(const Context& context, const Batch& batch);

}  // namespace batchscope::intake
