#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/core/progress.h"
#include "kernels/common/dtype.h"
#include "kernels/device/host_array.h"

namespace batchscope {

using Shape = std::vector<int64_t>;

inline constexpr size_t maxRank = 32;

/// Returns a name such as "int64" or "bfloat16".
std::string_view nameOf(DType dtype);

/// Returns a text such as "[2, 3]".
std::string shapeText(const Shape& shape);

std::optional<DType> dtypeNamed(std::string_view name);

/// Returns the index on each axis of the element at `flat`, in C order.
std::vector<int64_t> indexOfFlat(int64_t flat, const Shape& shape);

/// Returns the size of such a tensor in bytes. Throws Error for a rank past the limit, a negative
/// length, or a size that overflows.
int64_t checkedByteCount(DType dtype, const Shape& shape);

/// An immutable array in C order and native byte order. Copies share the elements, which are read
/// when they are first used.
class Tensor {
 public:
  using Loader = std::function<Bytes(Progress&)>;

  /// Reads `count` bytes from `offset` on, and keeps nothing.
  using PartLoader = std::function<Bytes(int64_t offset, int64_t count, Progress&)>;

  Tensor(DType dtype, Shape shape, Loader loader, PartLoader partLoader = nullptr);

  template <class T>
  Tensor(DType dtype, Shape shape, const HostArray<T>& elements)
      : Tensor(dtype, std::move(shape),
               [bytes = elements.template as<std::byte>()](Progress&) { return bytes; }) {}

  /// Uses the caller's memory without a copy, and never writes to it. The elements must not change
  /// while the tensor, or a result made from it, is alive. Those keep `owner` alive in turn.
  /// Memory that is not aligned to 16 bytes is copied instead.
  static Tensor borrowing(DType dtype, Shape shape, const void* elements,
                          std::shared_ptr<const void> owner);

  DType dtype() const { return dtype_; }

  const Shape& shape() const { return shape_; }

  int64_t rank() const { return std::ssize(shape_); }

  int64_t size() const { return byteCount_ / sizeOf(dtype_); }

  int64_t byteCount() const { return byteCount_; }

  /// Returns a text such as "int64 [2, 3]".
  std::string typeText() const;

  /// Returns the elements, and may be called from any thread. Throws Error if the file no longer
  /// holds what it did.
  Bytes bytes(Progress& progress) const;

  /// Returns some of the elements as a flat tensor. Where the file allows it, only these are ever
  /// read.
  Tensor part(int64_t first, int64_t count) const;

  /// Returns the same elements in another shape of the same size.
  Tensor reshaped(Shape shape) const;

  /// Returns where the tensor was when it was saved, such as "cuda:0", or an empty text if the file
  /// does not say.
  const std::string& device() const { return device_; }

  Tensor withDevice(std::string device) const;

  bool sharesElementsWith(const Tensor& other) const { return storage_ == other.storage_; }

  /// Returns whether the tensor was a list of plain numbers, whose dtype we chose.
  bool isPlainList() const { return isPlainList_; }

  Tensor asPlainList() const;

  /// Returns the part at `index` of the first axis.
  Tensor at(int64_t index) const;

 private:
  struct Storage;

  DType dtype_;
  Shape shape_;
  int64_t byteCount_;
  bool isPlainList_ = false;
  std::string device_;
  std::shared_ptr<Storage> storage_;
};

/// Returns the elements of `parts`, end to end. Every part that has elements must be of `dtype`.
Tensor concatenate(std::vector<Tensor> parts, DType dtype, Shape shape);

struct NamedTensor {
  std::string name;
  Tensor tensor;
};

}  // namespace batchscope
