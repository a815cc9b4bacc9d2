#pragma once

#include "engine/formats/stream.h"
#include "engine/formats/zip/zip_directory.h"

namespace batchscope::formats {

/// When a member's CRC is compared with its content, once that has been read to its end.
enum class Crc : uint8_t {
  Checked,        ///< What is skipped is read for it.
  WhenReadWhole,  ///< A part can be read alone, and a CRC of 0 is one that torch.save left out.
};

/// The content of a stored or deflated member.
StreamSource streamOfMember(const SharedByteSource& input, const ZipMember& member, Crc crc);

}  // namespace batchscope::formats
