#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "engine/core/progress.h"
#include "engine/formats/descriptor.h"
#include "engine/formats/temporary_path.h"
#include "kernels/device/host_array.h"

namespace batchscope::formats {

/// While a file is being written, it has a temporary name with this prefix.
inline constexpr std::string_view temporaryPrefix = ".batchscope-";

/// A kind of file that a command writes. It may replace only a file of the same kind, so that a
/// slip such as `-o dumps/*.pt` destroys nothing.
struct OutputKind {
  std::string_view name;  ///< It completes the words "it is not", as in "an npz file".
  bool (*isKindOf)(const std::string& path) = nullptr;
};

/// Throws Error if the file at `path` is read-only, or holds something and is of another kind.
/// Without a kind, as where the user has agreed to replace the file, any kind will do.
void requireReplaceable(const std::string& path, const OutputKind& kind);

/// A file that appears whole or not at all. What was at its path stays until commit().
class OutputFile {
 public:
  /// Throws Error unless requireReplaceable allows it.
  explicit OutputFile(std::string path, const OutputKind& kind = {});
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile() = default;

  void write(std::string_view bytes);
  void write(const Bytes& bytes, Progress& progress);
  void commit();

  int64_t size() const { return size_; }

 private:
  std::filesystem::path openTemporary();
  [[noreturn]] void failToWrite() const;

  std::string name_;
  std::filesystem::path target_;
  std::unique_ptr<Descriptor> file_;
  TemporaryPath temporary_;
  int64_t size_ = 0;
};

/// Throws Error if writing to `output` would replace `input`.
void requireOtherFile(const std::string& output, const std::string& input);

/// Returns the bytes of the fields, end to end.
template <class... Fields>
std::string littleEndianBytes(Fields... fields) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&fields), sizeof(fields)), ...);
  return bytes;
}

}  // namespace batchscope::formats
