#pragma once

// The one reading of where a batch's sequences lie, for every area.

#include <optional>

#include "engine/intake/labels.h"
#include "engine/intake/offsets.h"
#include "engine/intake/shard.h"

namespace batchscope::intake {

/// What a batch is read for. To a model, a slot is a token unless a tensor says that it is not, so
/// position ids are numbered without guesses at padding.
enum class Reading : uint8_t {
  AsTrained,
  ToNumber,             ///< whatever position ids it has are passed over
  AsNumbered,           ///< its M-RoPE ids may show boundaries and filler
  AsNumberedRowsFirst,  ///< as AsNumbered, but with the batch axis first in those ids
};

/// A batch as its trainer collated it, on a device. It points into the batch. However broken the
/// batch is, its spans cover its slots.
struct Collated {
  SlotFields fields;
  const Dialect* detected = &paddedDialect();
  const Dialect* dialect =
      &paddedDialect();  ///< It is the detected one, unless --dialect is given.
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

  /// Whether the model would take its boundaries from an attention mask, if it were given one.
  bool maskOverridesBoundaries() const { return !isJoined() && dialect->obeysMask; }

  int64_t slotCount() const { return rows * width; }

  /// What numbers the spans, in a dialect that does so. Else empty.
  Buffer<const int64_t> spanNumbers() const;
};

/// Throws Error unless isCollated.
Collated readCollated(const Context& context, const Batch& batch,
                      Reading reading = Reading::AsTrained);

}  // namespace batchscope::intake
