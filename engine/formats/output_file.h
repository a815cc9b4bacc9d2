#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "engine/core/progress.h"
#include "engine/formats/descriptor.h"
#include "kernels/device/host_array.h"

namespace batchscope::formats {

/// How the name of a file starts until it is whole.
inline constexpr std::string_view temporaryPrefix = ".batchscope-";

/// A file that appears whole or not at all. What was at its path stays until commit().
class OutputFile {
 public:
  explicit OutputFile(std::string path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  void write(const Bytes& bytes, Progress& progress);
  void commit();

  int64_t size() const { return size_; }

 private:
  [[noreturn]] void failToWrite() const;

  std::string name_;
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  Descriptor file_;
  int64_t size_ = 0;
};

/// Throws Error if writing to `output` would replace `input`.
void requireOtherFile(const std::string& output, const std::string& input);

/// The fields' bytes, end to end.
template <class... Fields>
std::string littleEndianBytes(Fields... fields) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&fields), sizeof(fields)), ...);
  return bytes;
}

}  // namespace batchscope::formats
