#pragma once

#include "engine/packing/inspection.h"

namespace batchscope::packing {

/// Holds each other description of the boundaries against the offsets, which must be in order.
void checkBoundariesAgree(Inspection& check);

}  // namespace batchscope::packing
