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

  /// Passes over bytes. By default it reads them and throws them away.
  virtual void skip(int64_t count);

  std::string readString(int64_t count);

  /// Reads the bytes of a tensor, reports the progress, and charges them to the budget.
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

  /// Reads the whole content into memory, and charges it to the budget.
  SharedByteSource toInput(ByteBudget& budget) const;
};

StreamSource streamOf(const SharedByteSource& input, int64_t offset, int64_t size);

/// Returns a lazy tensor whose elements lie at `offset` of the source, just as they do in memory.
Tensor storedTensor(DType dtype, Shape shape, const StreamSource& source, int64_t offset,
                    const std::shared_ptr<ByteBudget>& budget);

}  // namespace batchscope::formats
