#pragma once

#include "engine/formats/stream.h"
#include "engine/formats/zip_directory.h"

namespace batchscope::formats {

/// The content of a stored or deflated member. Its CRC is checked when it is read to its end.
StreamSource streamOfMember(const SharedInput& input, const ZipMember& member);

}  // namespace batchscope::formats
