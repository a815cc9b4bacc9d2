#pragma once

#include "engine/formats/reading.h"

namespace batchscope::formats {

Parsed readText(const SharedByteSource& input, Reading& reading);

}  // namespace batchscope::formats
