#pragma once

#include <filesystem>
#include <functional>

namespace batchscope::formats {

/// A file or a folder that is removed when this goes, and also when the program is interrupted, if
/// it has called removeTemporariesOnInterrupt.
class TemporaryPath {
 public:
  /// `make` creates the file or the folder, and returns its path.
  explicit TemporaryPath(const std::function<std::filesystem::path()>& make);
  TemporaryPath(const TemporaryPath&) = delete;
  TemporaryPath& operator=(const TemporaryPath&) = delete;
  ~TemporaryPath();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// Has SIGINT, SIGTERM and SIGHUP remove all temporary paths before they end the program. Only a
/// program may call it, since the signals of a library's host are not ours to take.
void removeTemporariesOnInterrupt();

}  // namespace batchscope::formats
