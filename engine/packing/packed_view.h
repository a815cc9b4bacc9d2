#pragma once

#include "engine/intake/batch.h"
#include "engine/packing/batch_view.h"

namespace batchscope::packing {

/// Packs a batch for the views. If `previous` is given, the norms that it has of the same tensors
/// are reused. Throws Error if nothing can be drawn of the batch.
BatchView packForView(const Context& context, const intake::Batch& batch,
                      const BatchView* previous = nullptr);

}  // namespace batchscope::packing
