#include "engine/formats/zip/zip_writer.h"

#include <libdeflate.h>

#include "engine/core/error.h"
#include "engine/formats/zip/zip_format.h"

namespace batchscope::formats {
namespace {

constexpr uint16_t zip64Version = 45;

/// Returns the run of fields that a local header and a directory entry have in common.
std::string sharedFields(uint32_t crc, const std::string& name, const std::string& extra) {
  constexpr uint16_t namesAreUtf8 = 0x800;
  constexpr uint16_t midnight = 0;
  constexpr uint16_t firstOfJanuary1980 = 0x21;
  return littleEndianBytes(zip64Version, namesAreUtf8, zip::stored, midnight, firstOfJanuary1980,
                           crc, zip::seeZip64, zip::seeZip64, static_cast<uint16_t>(name.size()),
                           static_cast<uint16_t>(extra.size()));
}

template <class... Fields>
std::string zip64Extra(Fields... fields) {
  return littleEndianBytes(zip::zip64ExtraId, uint16_t{8 * sizeof...(fields)}, int64_t{fields}...);
}

}  // namespace

void ZipWriter::add(const std::string& name, std::string_view head, const Bytes& body,
                    Progress& progress) {
  if (name.size() > UINT16_MAX) {
    fail("a name has {} bytes, and a zip allows {}. Write a .safetensors file instead.",
         name.size(), UINT16_MAX);
  }
  uint32_t crc = libdeflate_crc32(0, head.data(), head.size());
  if (!body.empty()) {
    crc = libdeflate_crc32(crc, body.data(), body.size());
  }
  const int64_t size = std::ssize(head) + body.size();

  const std::string entryExtra = zip64Extra(size, size, file_.size());
  const std::string noCommentOrAttributes(10, '\0');
  directory_ += std::string(zip::directoryEntryMagic) + littleEndianBytes(zip64Version) +
                sharedFields(crc, name, entryExtra) + noCommentOrAttributes +
                littleEndianBytes(zip::seeZip64) + name + entryExtra;
  ++members_;

  const std::string localExtra = zip64Extra(size, size);
  file_.write(std::string(zip::localHeaderMagic) + sharedFields(crc, name, localExtra) + name +
              localExtra + std::string(head));
  file_.write(body, progress);
}

void ZipWriter::finish() {
  constexpr uint64_t restOfEndRecord64 = 44;
  constexpr uint32_t firstDisk = 0;
  constexpr uint32_t diskCount = 1;
  constexpr uint16_t noComment = 0;

  const int64_t directoryOffset = file_.size();
  file_.write(directory_);
  // NumPy knows an empty zip by the plain end record at its very start.
  if (members_ == 0) {
    file_.write(std::string(zip::endRecordMagic) + std::string(18, '\0'));
    return;
  }

  const int64_t recordOffset = file_.size();
  file_.write(std::string(zip::endRecord64Magic) +
              littleEndianBytes(restOfEndRecord64, zip64Version, zip64Version, firstDisk, firstDisk,
                                members_, members_, uint64_t{directory_.size()}, directoryOffset));
  file_.write(std::string(zip::locator64Magic) +
              littleEndianBytes(firstDisk, recordOffset, diskCount));
  // The two member counts and the directory's size and offset have all bits set, which refers a
  // reader to the zip64 record.
  file_.write(std::string(zip::endRecordMagic) +
              littleEndianBytes(firstDisk, zip::seeZip64, zip::seeZip64, zip::seeZip64, noComment));
}

}  // namespace batchscope::formats
