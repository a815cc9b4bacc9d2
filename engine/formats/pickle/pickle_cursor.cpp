#include "engine/formats/pickle/pickle_cursor.h"

#include <algorithm>

#include "engine/core/error.h"

namespace batchscope::formats {

std::string_view PickleCursor::take(uint64_t count) {
  constexpr int64_t bufferBytes = 16384;
  requireBytes(count);
  const auto length = static_cast<int64_t>(count);
  if (offset_ + length > bufferOffset_ + std::ssize(buffer_)) {
    buffer_ = input_->readString(offset_, std::min(remaining(), std::max(length, bufferBytes)));
    bufferOffset_ = offset_;
  }
  const std::string_view taken = std::string_view(buffer_).substr(offset_ - bufferOffset_, count);
  offset_ += length;
  return taken;
}

std::string PickleCursor::takeLine() {
  std::string line;
  for (char letter = take(1).front(); letter != '\n'; letter = take(1).front()) {
    line += letter;
  }
  return line;
}

SharedByteSource PickleCursor::takeUnread(uint64_t count) {
  requireBytes(count);
  const auto length = static_cast<int64_t>(count);
  offset_ += length;
  return partOfInput(input_, offset_ - length, length);
}

void PickleCursor::requireBytes(uint64_t count) const {
  if (count > static_cast<uint64_t>(remaining())) {
    fail("is cut off: it needs {} more bytes at offset {}, and ends at {}. Copy or save it again.",
         count, offset_, input_->size());
  }
}

}  // namespace batchscope::formats
