#pragma once

#include <atomic>
#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "engine/core/progress.h"
#include "kernels/device/host_array.h"

namespace batchscope::formats {

/// The bytes that one input may still bring into memory. It is shared by its lazy tensors.
class ByteBudget {
 public:
  explicit ByteBudget(int64_t limit) : limit_(limit) {}

  /// Charges bytes to the budget. Throws Error, naming --max-bytes, past the limit.
  void spend(int64_t bytes);

  void refund(int64_t bytes) { spent_ -= bytes; }

 private:
  int64_t limit_;
  std::atomic<int64_t> spent_ = 0;
};

/// The bytes of an input, at any offset. Files are read, never mapped: trainers overwrite their
/// dumps, and a mapped file that changes defeats validation or raises SIGBUS.
class ByteSource {
 public:
  ByteSource(std::string name, int64_t size) : name_(std::move(name)), size_(size) {}

  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;
  virtual ~ByteSource() = default;

  const std::string& name() const { return name_; }

  int64_t size() const { return size_; }

  /// Fills `target` from `offset` on. Throws Error if the range is not all there, or if the file
  /// has changed since it was opened.
  void read(int64_t offset, std::span<std::byte> target) const;
  std::string readString(int64_t offset, int64_t count) const;

  void requireRange(int64_t offset, int64_t count) const;

 private:
  virtual void readChecked(int64_t offset, std::span<std::byte> target) const = 0;

  std::string name_;
  int64_t size_;
};

using SharedByteSource = std::shared_ptr<const ByteSource>;

/// Returns whether a name is that of a metadata file, which macOS puts beside each file that it
/// copies to a foreign disk.
inline bool isMetadataFile(std::string_view name) {
  return name.starts_with("._");
}

/// Throws Error with the system's words for an errno value.
[[noreturn]] void failToRead(int errorNumber);

/// Opens a file, or standard input for `-`. Standard input, like any pipe, is read whole at once.
SharedByteSource openInput(const std::string& path, ByteBudget& budget);

/// Returns the first bytes of a regular file, or fewer if it is short or cannot be read.
std::string headOfFile(const std::string& path, size_t count);

std::string readWholeFile(const std::string& path, ByteBudget& budget);

SharedByteSource inputFromMemory(std::string name, std::string content);

/// Returns a part of an input as an input of its own.
SharedByteSource partOfInput(const SharedByteSource& whole, int64_t offset, int64_t size);

/// Reads a little-endian number. Bytes past the end count as zero.
template <class T>
T littleEndian(std::string_view bytes, size_t offset) {
  static_assert(std::endian::native == std::endian::little);
  T value{};
  bytes.copy(reinterpret_cast<char*>(&value), sizeof(T), offset);
  return value;
}

}  // namespace batchscope::formats
