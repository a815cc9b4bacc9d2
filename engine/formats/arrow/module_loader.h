#pragma once

#include "engine/formats/arrow/module_interface.h"

namespace batchscope::formats {

/// Loads the Arrow module on first use. Throws Error, saying what is lacking, if there is none.
OpenArrowFile& arrowModule();

/// Has `arrowModule` ask this function instead, as a host does that brings its own Arrow. Call it
/// before any other thread starts.
void useOtherArrow(OpenArrowFile& (*find)());

}  // namespace batchscope::formats
