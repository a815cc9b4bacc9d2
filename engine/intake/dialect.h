#pragma once

#include <string_view>
#include <vector>

#include "engine/intake/slot_fields.h"

namespace batchscope::intake {

/// How a batch says where its sequences end, in the order of options::dialect's choices.
enum class Dialect : uint8_t {
  Megatron,
  NemoSft,
  NemoThd,
  HfFlatten,
  SegmentMask,
  PositionIds,
  Padded,
};

std::string_view nameOf(Dialect dialect);

/// What only the values of a batch can tell.
struct DialectSigns {
  bool maskNumbersSegments = false;
  bool positionsReset = false;
};

/// The dialects that the batch has the tensors for.
std::vector<Dialect> possibleDialects(const Batch& batch, const SlotFields& fields);

/// The first that fits.
Dialect detectDialect(const Batch& batch, const SlotFields& fields, DialectSigns signs);

/// The one that --dialect names, else `detected`. Throws Error if the batch lacks its tensors.
Dialect chooseDialect(const Batch& batch, const SlotFields& fields, Dialect detected);

}  // namespace batchscope::intake
