#pragma once

#include <optional>

#include "engine/core/context.h"
#include "engine/intake/batch.h"

namespace batchscope::intake {

/// If the ids are ragged, fills them on the right to the longest row, and so every field with the
/// same row lengths. An attention mask, if there is none, marks what was added.
void fillRaggedRows(const Context& context, Batch& batch);

/// For a batch without labels: the mask, of the ids' shape, that says which ids are trained.
std::optional<Field> maskToDeriveLabels(const Context& context, const Batch& batch,
                                        const Shape& idsShape);

/// A tensor of rank 1 is one row.
inline Shape asRows(const Shape& shape) {
  return shape.size() == 1 ? Shape{1, shape[0]} : shape;
}

}  // namespace batchscope::intake
