#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "engine/formats/temporary_path.h"

namespace batchscope::samples {

/// The contents of some files, by their paths.
using Files = std::map<std::string, std::string>;

/// Writes the files into a folder. Throws Error unless the folder is new or empty.
void writeFiles(const Files& files, const std::filesystem::path& folder);

/// Holds files in a new folder under TMPDIR for as long as it lives.
class TemporaryFolder {
 public:
  /// Throws Error if the folder cannot be made or filled.
  explicit TemporaryFolder(const Files& files);

  const std::string& path() const { return path_; }

 private:
  formats::TemporaryPath folder_;
  std::string path_;
};

}  // namespace batchscope::samples
