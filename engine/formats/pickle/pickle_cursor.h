#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "engine/formats/input.h"

namespace batchscope::formats {

/// Reads an input in small steps, through a buffer. Running out of bytes means that it is cut off.
class PickleCursor {
 public:
  explicit PickleCursor(SharedByteSource input, int64_t offset = 0)
      : input_(std::move(input)), offset_(offset) {}

  int64_t offset() const { return offset_; }

  int64_t remaining() const { return input_->size() - offset_; }

  const std::string& fileName() const { return input_->name(); }

  /// Takes the next bytes, which stay valid until the next call.
  std::string_view take(uint64_t count);

  template <class T>
  T takeNumber() {
    return littleEndian<T>(take(sizeof(T)), 0);
  }

  /// Takes the next line, and returns it without its line feed.
  std::string takeLine();

  /// Passes over bytes, which can be read later.
  SharedByteSource takeUnread(uint64_t count);

 private:
  void requireBytes(uint64_t count) const;

  SharedByteSource input_;
  int64_t offset_;
  std::string buffer_;
  int64_t bufferOffset_ = 0;
};

}  // namespace batchscope::formats
