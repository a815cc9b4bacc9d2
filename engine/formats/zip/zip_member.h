#pragma once

#include "engine/formats/stream.h"
#include "engine/formats/zip/zip_directory.h"

namespace batchscope::formats {

/// Says when a member's CRC is checked. In either case that happens once its last byte has been
/// read.
enum class Crc : uint8_t {
  Checked,  ///< It is always checked, so even bytes that are skipped have to be read.
  /// A part can be read alone, unchecked. A CRC of 0 means that torch.save left it out.
  WhenReadWhole,
};

/// Returns the content of a stored or deflated member.
StreamSource streamOfMember(const SharedByteSource& input, const ZipMember& member, Crc crc);

}  // namespace batchscope::formats
