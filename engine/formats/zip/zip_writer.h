#pragma once

#include <cstdint>
#include <string>

#include "engine/formats/output_file.h"

namespace batchscope::formats {

/// Writes a zip of stored members. It is always zip64, so that small files test the path that
/// huge ones take, and has no dates, so that equal content gives equal files.
class ZipWriter {
 public:
  explicit ZipWriter(OutputFile& file) : file_(file) {}

  /// The member's content is `head`, then `body`.
  void add(const std::string& name, std::string_view head, const Bytes& body, Progress& progress);
  void finish();

 private:
  OutputFile& file_;
  std::string directory_;
  uint64_t members_ = 0;
};

}  // namespace batchscope::formats
