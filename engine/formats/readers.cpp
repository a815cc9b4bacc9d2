#include "engine/formats/readers.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/formats/numpy/npy_header.h"
#include "engine/formats/numpy/npy_reader.h"
#include "engine/formats/numpy/npz_reader.h"
#include "engine/formats/pickle/torch_file.h"
#include "engine/formats/safetensors.h"
#include "engine/formats/text/text_encoding.h"
#include "engine/formats/text/text_reader.h"
#include "engine/formats/zip/zip_format.h"

namespace batchscope::formats {
namespace {

constexpr int64_t headBytes = 512;

Parsed readZip(const SharedByteSource& input, Reading& reading) {
  List roots;
  std::string format;
  for (const auto& [bytes, members] : readZipArchives(input, reading)) {
    const std::optional<Parsed> torch = readTorchZip(bytes, members, reading);
    const Parsed parsed = torch ? *torch : readNpz(bytes, members, reading);
    roots.push_back(parsed.root);
    format = parsed.format;
  }
  return {format, reading.rootOf(std::move(roots))};
}

bool startsAsZip(std::string_view head) {
  return head.starts_with(zip::localHeaderMagic) || head.starts_with(zip::endRecordMagic);
}

struct Reader {
  bool (*recognises)(std::string_view head);
  Parsed (*read)(const SharedByteSource& input, Reading& reading);
};

/// The first reader that recognises the content takes the file, whatever its extension.
constexpr std::array<Reader, 5> readers{{
    {[](std::string_view head) { return head.starts_with(npyMagic); }, readNpy},
    {startsAsZip, readZip},
    // This comes before pickle, since a safetensors header of 640 bytes starts as a pickle does.
    {startsAsSafetensors, readSafetensors},
    {startsAsPickle, readPickleFile},
    {mayBeText, readText},
}};

std::string headOf(const ByteSource& input) {
  return input.readString(0, std::min(input.size(), headBytes));
}

std::vector<std::filesystem::path> npyFilesIn(const std::string& folder) {
  std::vector<std::filesystem::path> files;
  try {
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
      if (entry.path().extension() == ".npy" && !isMetadataFile(entry.path().filename().string()) &&
          !entry.is_directory()) {
        files.push_back(entry.path());
      }
    }
  } catch (const std::filesystem::filesystem_error& error) {
    failToRead(error.code().value());
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace

bool startsAsBinaryDump(std::string_view head) {
  return std::ranges::any_of(readers, [head](const Reader& reader) {
    return reader.read != readText && reader.recognises(head);
  });
}

void requireContent(const SharedByteSource& input) {
  const std::string head = headOf(*input);
  if (head.empty()) {
    fail("is empty. If it is still being written, wait; else save it again.");
  }
  if (isLfsPointer(head)) {
    const std::vector<std::string_view> words = splitAtAny(head, " \r\n");
    const auto size = std::ranges::find(words, "size");
    fail("is a Git LFS pointer to a file of {} bytes, not that file. Run git lfs pull.",
         std::distance(size, words.end()) > 1 ? size[1] : "unknown");
  }
}

Parsed readInput(const SharedByteSource& input, Reading& reading) {
  requireContent(input);
  const std::string head = headOf(*input);
  for (const Reader& reader : readers) {
    if (reader.recognises(head)) {
      return reader.read(input, reading);
    }
  }
  if (head.starts_with("\x1f\x8b")) {
    fail("is compressed with gzip. Run gunzip on it first.");
  }
  // A writer that crashes leaves NUL bytes in JSON Lines, and the other lines can still be read.
  if (input->name().ends_with(".jsonl") ||
      (head.starts_with('{') && mayBeText(head.substr(0, head.find('\n'))))) {
    return readText(input, reading);
  }
  fail("is in no format that Batchscope reads. Save the batch with torch.save or numpy.savez.");
}

Parsed readFolder(const std::string& path, Reading& reading) {
  Dict arrays;
  for (const std::filesystem::path& file : npyFilesIn(path)) {
    reading.progress.report("Listing", 0);
    const Value root = aboutFile(
        file.string(), [&] { return readInput(openInput(file, *reading.budget), reading).root; });
    arrays.emplace_back(reading.tree.add(file.stem().string()), root);
  }
  if (arrays.empty()) {
    fail(
        "is a folder with no .npy files. Name a file in it, or give a run to audit. A folder is "
        "read as a dataset only if it holds no dumps, and bare tokens may need --token-dtype.");
  }
  return {"folder", reading.tree.add(std::move(arrays))};
}

std::optional<Value> readFileWithin(const SharedByteSource& bytes, Reading& reading) {
  const std::string head = headOf(*bytes);
  const InnerFile inner(reading);
  try {
    if (startsAsPickle(head) && !startsAsSafetensors(head)) {
      return readPickleFile(bytes, reading).root;
    }
    const std::vector<ZipArchive> archives =
        startsAsZip(head) ? readZipArchives(bytes, reading) : std::vector<ZipArchive>();
    const std::optional<Parsed> torch = archives.size() == 1
                                            ? readTorchZip(bytes, archives.front().members, reading)
                                            : std::nullopt;
    return torch ? std::optional(torch->root) : std::nullopt;
  } catch (const LimitError&) {
    throw;
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace batchscope::formats
