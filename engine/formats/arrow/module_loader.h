#pragma once

#include "engine/formats/arrow/module_interface.h"

namespace batchscope::formats {

/// Loads the Arrow module on first use. Throws Error, saying what is lacking, if there is none.
OpenArrowFile& arrowModule();

}  // namespace batchscope::formats
