#pragma once

#include <memory>
#include <string>

#include "engine/formats/input.h"

namespace batchscope::formats {

enum class Compression : uint8_t { None, Gzip, Zstd };

Compression compressionOf(std::string_view head);

/// The content of a file, block by block, and decompressed if need be.
class Inflow {
 public:
  Inflow() = default;
  Inflow(const Inflow&) = delete;
  Inflow& operator=(const Inflow&) = delete;
  virtual ~Inflow() = default;

  /// Appends some more of the content, and returns false if there was none. Throws Error for a
  /// file that is cut off or damaged.
  virtual bool appendTo(std::string& text) = 0;

  /// Returns how many bytes of the file have been used.
  virtual int64_t position() const = 0;
};

/// Only a file without compression may be opened at another offset than 0. One that grows to more
/// than `mostBytes`, and to over a thousand times its size, is refused with a LimitError.
std::unique_ptr<Inflow> openInflow(SharedByteSource input, Compression compression, int64_t offset,
                                   int64_t mostBytes);

}  // namespace batchscope::formats
