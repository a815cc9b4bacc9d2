#pragma once

#include <optional>

#include "engine/core/context.h"
#include "engine/intake/batch.h"

namespace batchscope::intake {

/// Returns the mask that says which ids are trained, for a batch without labels. It has the shape
/// of the ids, and its entry i is about token i, however it was stored: shifted, one slot short, or
/// only as long as the answers. Any masks that narrow it are multiplied in.
std::optional<Field> maskToDeriveLabels(const Context& context, const Batch& batch,
                                        const Shape& idsShape);

/// Returns whether a loss mask has an entry for each token of a row but the first.
bool isOneSlotShort(const Batch& batch, const Field& mask, const Shape& rows);

}  // namespace batchscope::intake
