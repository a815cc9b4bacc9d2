#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/formats/reading.h"

namespace batchscope::formats {

struct ZipMember {
  std::string name;
  uint16_t method = 0;
  bool encrypted = false;
  uint32_t crc = 0;
  int64_t packedSize = 0;
  int64_t size = 0;
  int64_t headerOffset = 0;
};

struct ZipArchive {
  SharedByteSource bytes;  ///< The offsets of the members count from the start of these.
  /// They come from the central directory, in its order. It always has the true sizes, where local
  /// headers may hold 0.
  std::vector<ZipMember> members;
};

/// Returns the archives of a file in their order. It has several if it was saved to again.
std::vector<ZipArchive> readZipArchives(const SharedByteSource& input, Reading& reading);

[[noreturn]] void failDamagedZip(std::string_view problem);

}  // namespace batchscope::formats
