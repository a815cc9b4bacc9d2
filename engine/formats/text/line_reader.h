#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "engine/formats/descriptor.h"

namespace batchscope::formats {

/// Reads text of any length, a line at a time. A NUL ends a line too, as `find -print0` has it.
/// Its Errors do not name the file.
class LineReader {
 public:
  /// `-` is standard input.
  explicit LineReader(const std::string& path);

  /// Returns the next line that is not empty, without its ending. It is valid until the next call.
  std::optional<std::string_view> next();

  /// Returns the number of that line, counted from 1.
  int64_t lineNumber() const { return lineNumber_; }

  /// Returns the offset in the file at which that line's text ends. It is no such offset if the
  /// file is UTF-16.
  int64_t endOfLine() const { return dropped_ + static_cast<int64_t>(place_); }

  bool isUtf16() const { return isUtf16_; }

  /// Returns the share of the file that has been read, or 0 for a pipe.
  double share() const;

 private:
  bool readBlock();

  Descriptor file_;
  int64_t size_ = 0;
  std::string buffer_;
  size_t place_ = 0;
  int64_t dropped_ = 0;  ///< So many bytes of the file come before the buffer.
  int64_t lineNumber_ = 1;
  bool isUtf16_ = false;
};

}  // namespace batchscope::formats
