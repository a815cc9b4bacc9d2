#include "engine/formats/read_dump.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include "engine/core/error.h"
#include "engine/core/options.h"
#include "engine/core/text.h"
#include "engine/formats/naming.h"
#include "engine/formats/npy_header.h"
#include "engine/formats/npy_reader.h"
#include "engine/formats/npz_reader.h"
#include "engine/formats/safetensors.h"
#include "engine/formats/text_encoding.h"
#include "engine/formats/text_reader.h"
#include "engine/formats/zip_format.h"

namespace batchscope::formats {
namespace {

constexpr int64_t headBytes = 512;

Parsed refuseEmpty(const SharedInput& /*input*/, Reading& /*reading*/) {
  fail("is empty. If it is still being written, wait; else save it again.");
}

Parsed refuseLfsPointer(const SharedInput& input, Reading& /*reading*/) {
  const std::string text = input->readString(0, std::min(input->size(), headBytes));
  const std::vector<std::string_view> words = splitAtAny(text, " \r\n");
  const auto size = std::ranges::find(words, "size");
  fail("is a Git LFS pointer to a file of {} bytes, not that file. Run git lfs pull.",
       std::distance(size, words.end()) > 1 ? size[1] : "unknown");
}

Parsed refusePickle(const SharedInput& /*input*/, Reading& /*reading*/) {
  fail(
      "was written by torch.save or pickle, which Batchscope does not read. Save the batch with "
      "numpy.savez or safetensors.");
}

Parsed readZip(const SharedInput& input, Reading& reading) {
  const std::vector<ZipMember> members = readZipDirectory(*input, reading);
  const bool isTorch = std::ranges::any_of(
      members, [](const ZipMember& member) { return member.name.ends_with("/data.pkl"); });
  return isTorch ? refusePickle(input, reading) : readNpz(input, members, reading);
}

bool startsAsZip(std::string_view head) {
  return head.starts_with(zip::localHeaderMagic) || head.starts_with(zip::endRecordMagic);
}

bool startsAsSafetensors(std::string_view head) {
  return head.size() > 8 && littleEndian<uint32_t>(head, 4) == 0 && head[8] == '{';
}

bool startsAsPickle(std::string_view head) {
  return head.size() > 1 && head[0] == '\x80' && head[1] >= 2 && head[1] <= 5;
}

struct Reader {
  bool (*recognises)(std::string_view head);
  Parsed (*read)(const SharedInput& input, Reading& reading);
};

/// The first reader that recognises the content takes the file, whatever its extension.
constexpr std::array<Reader, 7> readers{{
    {[](std::string_view head) { return head.empty(); }, refuseEmpty},
    {[](std::string_view head) { return head.starts_with("version https://git-lfs"); },
     refuseLfsPointer},
    {[](std::string_view head) { return head.starts_with(npyMagic); }, readNpy},
    {startsAsZip, readZip},
    // Before pickle: a safetensors header of 640 bytes starts as a pickle does.
    {startsAsSafetensors, readSafetensors},
    {startsAsPickle, refusePickle},
    {mayBeText, readText},
}};

Parsed parseInput(const SharedInput& input, Reading& reading) {
  const std::string head = input->readString(0, std::min(input->size(), headBytes));
  for (const Reader& reader : readers) {
    if (reader.recognises(head)) {
      return reader.read(input, reading);
    }
  }
  if (head.starts_with("\x1f\x8b")) {
    fail("is compressed with gzip. Run gunzip on it first.");
  }
  fail("is in no format that Batchscope reads. Save the batch as npz, npy, safetensors or JSON.");
}

}  // namespace

Dump readDump(const std::string& path, const Settings& settings, Progress& progress) {
  const std::string source = path == "-" ? "stdin" : path;
  return aboutFile(source, [&] {
    Reading reading{progress, std::make_shared<ByteBudget>(settings.integer(options::maxBytes)),
                    settings.integer(options::maxNames)};
    const Parsed parsed = parseInput(openInput(path, *reading.budget), reading);
    const std::string stem = std::filesystem::path(source).stem();

    Dump dump{source, parsed.format, nameEntries(parsed.root, stem, reading),
              std::move(reading.notes)};
    if (settings.has(options::select)) {
      return dump.select(settings.text(options::select));
    }
    return dump;
  });
}

}  // namespace batchscope::formats
