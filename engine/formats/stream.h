#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "engine/core/tensor.h"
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

  /// Passes over bytes. Unless a stream knows better, it reads them.
  virtual void skip(int64_t count);

  std::string readString(int64_t count);

  /// Reads a tensor's worth, with progress, and charges it to the budget.
  Bytes readBytes(int64_t count, ByteBudget& budget, Progress& progress);
};

/// A stream that can be opened again whenever a tensor is first used.
struct StreamSource {
  std::string fileName;
  int64_t size = 0;
  std::function<std::unique_ptr<Stream>()> open;
  bool allowsParts = false;  ///< It is set if reading a part is quick.

  /// Reads a range and charges it to the budget. An Error names the file.
  Bytes load(int64_t offset, int64_t count, ByteBudget& budget, Progress& progress) const;

  /// The whole content, in memory.
  SharedByteSource toInput(ByteBudget& budget) const;
};

StreamSource streamOf(const SharedByteSource& input, int64_t offset, int64_t size);

/// A tensor whose elements lie at `offset`, just as they do in memory.
Tensor storedTensor(DType dtype, Shape shape, const StreamSource& source, int64_t offset,
                    const std::shared_ptr<ByteBudget>& budget);

}  // namespace batchscope::formats
