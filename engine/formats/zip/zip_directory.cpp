#include "engine/formats/zip/zip_directory.h"

#include <algorithm>

#include "engine/core/error.h"
#include "engine/formats/naming.h"
#include "engine/formats/zip/zip_format.h"

namespace batchscope::formats {
namespace {

struct DirectoryPlace {
  int64_t offset = 0;
  int64_t size = 0;
  /// The directory ends at this offset of the file, whereas `offset` counts from the start of its
  /// own archive.
  int64_t end = 0;
  int64_t spareBytes = 0;  ///< So many bytes follow the archive.
};

DirectoryPlace findDirectory(const ByteSource& input) {
  constexpr int64_t endRecordBytes = 22;
  constexpr int64_t locatorBytes = 20;
  constexpr int64_t endRecord64Bytes = 56;
  constexpr int64_t longestComment = 65535;

  const int64_t tailBytes = std::min(input.size(), locatorBytes + endRecordBytes + longestComment);
  const std::string tail = input.readString(input.size() - tailBytes, tailBytes);
  const size_t end = tailBytes < endRecordBytes
                         ? std::string::npos
                         : tail.rfind(zip::endRecordMagic, tailBytes - endRecordBytes);
  if (end == std::string::npos) {
    fail("is cut off: it is a zip of {} bytes with no end record. Copy or save it again.",
         input.size());
  }

  const int64_t endRecord = input.size() - tailBytes + static_cast<int64_t>(end);
  const int64_t spare =
      input.size() - endRecord - endRecordBytes - littleEndian<uint16_t>(tail, end + 20);
  if (spare > 0 && tail.compare(tailBytes - spare, 4, zip::localHeaderMagic) == 0) {
    fail(
        "is cut off: it was saved to again, and the last {} bytes are no whole zip. Save it again.",
        spare);
  }
  if (end < locatorBytes || tail.compare(end - locatorBytes, 4, zip::locator64Magic) != 0) {
    return {littleEndian<uint32_t>(tail, end + 16), littleEndian<uint32_t>(tail, end + 12),
            endRecord, spare};
  }
  // The offset in the locator counts from the start of its own archive, which is not known yet. So
  // the record is read from just before the locator, where all writers put it.
  const int64_t endRecord64 = endRecord - locatorBytes - endRecord64Bytes;
  const std::string record = endRecord64 < 0 ? "" : input.readString(endRecord64, endRecord64Bytes);
  if (!record.starts_with(zip::endRecord64Magic)) {
    failDamagedZip("its zip64 end record is missing");
  }
  return {littleEndian<int64_t>(record, 48), littleEndian<int64_t>(record, 40), endRecord64, spare};
}

std::string_view zip64FieldOf(std::string_view extra) {
  while (extra.size() >= 4) {
    const std::string_view data = extra.substr(4, littleEndian<uint16_t>(extra, 2));
    if (littleEndian<uint16_t>(extra, 0) == zip::zip64ExtraId) {
      return data;
    }
    extra.remove_prefix(4 + data.size());
  }
  return {};
}

void applyZip64Field(ZipMember& member, std::string_view field) {
  for (int64_t* value : {&member.size, &member.packedSize, &member.headerOffset}) {
    if (*value == zip::seeZip64 && field.size() >= sizeof(int64_t)) {
      *value = littleEndian<int64_t>(field, 0);
      field.remove_prefix(sizeof(int64_t));
    }
    if (*value < 0) {
      failDamagedZip(fmt::format("{} has an impossible size", member.name));
    }
  }
}

/// Takes one entry off the front of `directory`.
ZipMember takeDirectoryEntry(std::string_view& directory) {
  constexpr size_t fixedBytes = 46;
  if (directory.size() < fixedBytes || !directory.starts_with(zip::directoryEntryMagic)) {
    failDamagedZip("its directory cannot be read");
  }
  const size_t nameBytes = littleEndian<uint16_t>(directory, 28);
  const size_t extraBytes = littleEndian<uint16_t>(directory, 30);
  const size_t entryBytes =
      fixedBytes + nameBytes + extraBytes + littleEndian<uint16_t>(directory, 32);
  if (directory.size() < entryBytes) {
    failDamagedZip("its directory ends within an entry");
  }

  ZipMember member{.name = std::string(directory.substr(fixedBytes, nameBytes)),
                   .method = littleEndian<uint16_t>(directory, 10),
                   .encrypted = (littleEndian<uint16_t>(directory, 8) & 1U) != 0,
                   .crc = littleEndian<uint32_t>(directory, 16),
                   .packedSize = littleEndian<uint32_t>(directory, 20),
                   .size = littleEndian<uint32_t>(directory, 24),
                   .headerOffset = littleEndian<uint32_t>(directory, 42)};
  applyZip64Field(member, zip64FieldOf(directory.substr(fixedBytes + nameBytes, extraBytes)));
  directory.remove_prefix(entryBytes);
  return member;
}

std::vector<ZipMember> readMembers(const ByteSource& input, const DirectoryPlace& place,
                                   Reading& reading) {
  reading.budget->spend(std::clamp<int64_t>(place.size, 0, input.size()));
  const std::string directory = input.readString(place.offset, place.size);

  std::vector<ZipMember> members;
  int64_t unclaimed = input.size();
  for (std::string_view rest = directory; !rest.empty();) {
    const ZipMember& member = members.emplace_back(takeDirectoryEntry(rest));
    // Members that share their data would let a small file be inflated any number of times.
    unclaimed -= member.packedSize <= input.size() ? member.packedSize : 0;
    if (unclaimed < 0) {
      failDamagedZip("its members overlap");
    }
  }
  return members;
}

}  // namespace

std::vector<ZipArchive> readZipArchives(const SharedByteSource& input, Reading& reading) {
  std::vector<ZipArchive> archives;
  for (int64_t end = input->size(); end > 0;) {
    if (std::ssize(archives) == reading.maxNames) {
      failTooManyNames(reading.maxNames);
    }
    reading.progress.report("Listing", 0);
    const DirectoryPlace place = findDirectory(*partOfInput(input, 0, end));
    reading.noteUnreadBytes(place.spareBytes);
    if (place.offset < 0 || place.size < 0 || place.offset > place.end - place.size) {
      failDamagedZip("its directory is not where its end record says");
    }
    // torch.save counts from where it began to write, and numpy.savez from the start of the file.
    const int64_t origin = place.end - place.size - place.offset;
    const SharedByteSource bytes = partOfInput(input, origin, end - origin);
    std::vector<ZipMember> members = readMembers(*bytes, place, reading);
    int64_t first = place.offset;
    for (const ZipMember& member : members) {
      first = std::min(first, member.headerOffset);
    }
    end = origin + first;
    archives.push_back({bytes, std::move(members)});
  }
  std::ranges::reverse(archives);
  return archives;
}

void failDamagedZip(std::string_view problem) {
  fail("is damaged: {}. Copy or save it again.", problem);
}

}  // namespace batchscope::formats
