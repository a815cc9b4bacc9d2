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

  /// The next that is not empty, without its ending. It holds until the next call.
  std::optional<std::string_view> next();

  /// Of that line, from 1.
  int64_t lineNumber() const { return lineNumber_; }

  /// Where that line's text ends in the file, unless the file is UTF-16.
  int64_t endOfLine() const { return dropped_ + static_cast<int64_t>(place_); }

  bool isUtf16() const { return isUtf16_; }

  /// How much of the file has been read; 0 for a pipe.
  double share() const;

 private:
  bool readBlock();

  Descriptor file_;
  int64_t size_ = 0;
  std::string buffer_;
  size_t place_ = 0;
  int64_t dropped_ = 0;  ///< the bytes before the buffer
  int64_t lineNumber_ = 1;
  bool isUtf16_ = false;
};

}  // namespace batchscope::formats
