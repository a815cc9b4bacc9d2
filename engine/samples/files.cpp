#include "engine/samples/files.h"

#include <cerrno>
#include <cstdlib>

#include "engine/core/error.h"
#include "engine/formats/output_file.h"

namespace batchscope::samples {
namespace {

std::filesystem::path makeTemporaryFolder() {
  std::error_code error;
  std::string path = std::filesystem::temp_directory_path(error) / "batchscope-XXXXXX";
  if (error || mkdtemp(path.data()) == nullptr) {
    fail("The sample needs a temporary folder: {}. Set TMPDIR to one.",
         systemReason(error ? error.value() : errno));
  }
  return path;
}

}  // namespace

void writeFiles(const Files& files, const std::filesystem::path& folder) {
  std::error_code error;
  if (!std::filesystem::create_directories(folder, error) &&
      (error || !std::filesystem::is_empty(folder, error))) {
    throw Error(folder.string(), fmt::format("cannot take the sample: {}. Name a new folder.",
                                             error ? error.message() : "it is not empty"));
  }
  for (const auto& [name, content] : files) {
    // If this fails, opening the file says why.
    std::filesystem::create_directories((folder / name).parent_path(), error);
    formats::OutputFile file(folder / name);
    file.write(content);
    file.commit();
  }
}

TemporaryFolder::TemporaryFolder(const Files& files)
    : folder_(makeTemporaryFolder), path_(folder_.path()) {
  writeFiles(files, path_);
}

}  // namespace batchscope::samples
