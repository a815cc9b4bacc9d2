#pragma once

// The rules on shapes and offsets, stage by stage. Each relies on those before it having passed.
// Offsets are few and on the host already, so these launch no kernels.

#include "engine/packing/inspection.h"

namespace batchscope::packing {

void checkShapes(Inspection& check);
void checkOffsetOrder(Inspection& check);
void checkOffsetEnds(Inspection& check);
void checkSizes(Inspection& check);

}  // namespace batchscope::packing
