#pragma once

#include "engine/formats/stream.h"
#include "engine/formats/zip/zip_directory.h"

namespace batchscope::formats {

/// A checked CRC is compared when the member has been read to its end.
enum class Crc : uint8_t { Checked, Ignored };

/// The content of a stored or deflated member.
StreamSource streamOfMember(const SharedByteSource& input, const ZipMember& member, Crc crc);

}  // namespace batchscope::formats
