#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "engine/formats/input.h"

namespace batchscope::formats {

/// Bytes that come in order: a part of a file, or a zip member as it is inflated.
class Stream {
 public:
  Stream() = default;
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  virtual ~Stream() = default;

  /// Fills all of `target`, or throws Error.
  virtual void read(std::span<std::byte> target) = 0;

  std::string readString(int64_t count);

  /// Reads a tensor's worth, with progress, and charges it to the budget.
  Bytes readBytes(int64_t count, ByteBudget& budget, Progress& progress);
};

/// A stream that can be opened again whenever a tensor is first used.
struct StreamSource {
  std::string fileName;
  int64_t size = 0;
  std::function<std::unique_ptr<Stream>()> open;
};

StreamSource streamOf(const SharedInput& input, int64_t offset, int64_t size);

}  // namespace batchscope::formats
