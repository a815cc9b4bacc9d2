#pragma once

#include "engine/intake/batch.h"
#include "engine/packing/batch_view.h"

namespace batchscope::packing {

/// Packs a batch for looking at. `previous`, if given, lends what it knows of the same tensors.
/// Throws Error if nothing can be drawn of it.
BatchView packForView(const Context& context, const intake::Batch& batch,
                      const BatchView* previous = nullptr);

}  // namespace batchscope::packing
