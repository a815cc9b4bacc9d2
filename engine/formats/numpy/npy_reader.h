#pragma once

#include "engine/formats/reading.h"
#include "engine/formats/stream.h"

namespace batchscope::formats {

/// Reads one array, from a file of its own or from a member of an npz.
Value readNpyArray(const StreamSource& source, Reading& reading);

Parsed readNpy(const SharedByteSource& input, Reading& reading);

}  // namespace batchscope::formats
