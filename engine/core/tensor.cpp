#include "engine/core/tensor.h"

#include <algorithm>
#include <array>
#include <mutex>

#include <fmt/format.h>

#include "engine/core/error.h"

namespace batchscope {

struct Tensor::Storage {
  std::mutex mutex;
  Loader loader;  ///< It is dropped once it has run.
  PartLoader partLoader;
  Bytes bytes;
};

std::string_view nameOf(DType dtype) {
  static constexpr std::array<std::string_view, 15> names{
      "bool",     "int8",    "int16",   "int32",         "int64",
      "uint8",    "uint16",  "uint32",  "uint64",        "float16",
      "bfloat16", "float32", "float64", "float8_e4m3fn", "float8_e5m2"};
  return names.at(static_cast<size_t>(dtype));
}

std::optional<DType> dtypeNamed(std::string_view name) {
  for (int code = 0; code <= static_cast<int>(DType::Float8E5M2); ++code) {
    if (nameOf(static_cast<DType>(code)) == name) {
      return static_cast<DType>(code);
    }
  }
  return std::nullopt;
}

std::vector<int64_t> indexOfFlat(int64_t flat, const Shape& shape) {
  std::vector<int64_t> index(shape.size());
  for (size_t axis = shape.size(); axis-- > 0; flat /= shape[axis]) {
    index[axis] = flat % shape[axis];
  }
  return index;
}

std::string shapeText(const Shape& shape) {
  return fmt::format("[{}]", fmt::join(shape, ", "));
}

int64_t checkedByteCount(DType dtype, const Shape& shape) {
  if (shape.size() > maxRank) {
    failPastLimit("a tensor has rank {}, and the limit is {}. Reshape it before saving.",
                  shape.size(), maxRank);
  }
  // An axis of length 0 excuses no overflow of the others, so any partial product is safe to take.
  int64_t bytes = sizeOf(dtype);
  for (const int64_t length : shape) {
    if (length < 0 || __builtin_mul_overflow(bytes, std::max<int64_t>(length, 1), &bytes)) {
      fail("a tensor has the impossible shape {}. The file is damaged: save it again.",
           shapeText(shape));
    }
  }
  return std::ranges::count(shape, 0) > 0 ? 0 : bytes;
}

Tensor::Tensor(DType dtype, Shape shape, Loader loader, PartLoader partLoader)
    : dtype_(dtype),
      shape_(std::move(shape)),
      byteCount_(checkedByteCount(dtype_, shape_)),
      storage_(std::make_shared<Storage>()) {
  storage_->loader = std::move(loader);
  storage_->partLoader = std::move(partLoader);
}

Tensor Tensor::borrowing(DType dtype, Shape shape, const void* elements,
                         std::shared_ptr<const void> owner) {
  const std::shared_ptr<const void> memory(std::move(owner), elements);
  const Bytes borrowed(std::const_pointer_cast<void>(memory), checkedByteCount(dtype, shape));
  // Kernels load up to 16 bytes at once. PyTorch, NumPy and JAX all align their arrays for that.
  constexpr uintptr_t widestLoad = 16;
  const bool isAligned = reinterpret_cast<uintptr_t>(elements) % widestLoad == 0;
  return {dtype, std::move(shape), isAligned ? borrowed : Bytes::copyOf(borrowed)};
}

std::string Tensor::typeText() const {
  return fmt::format("{} {}", nameOf(dtype_), shapeText(shape_));
}

Bytes Tensor::bytes(Progress& progress) const {
  const std::scoped_lock lock(storage_->mutex);
  if (storage_->loader) {
    storage_->bytes = storage_->loader(progress);
    storage_->loader = nullptr;
    storage_->partLoader = nullptr;
  }
  if (storage_->bytes.size() != byteCount_) {
    throw std::logic_error("a tensor's elements do not fit its shape");
  }
  return storage_->bytes;
}

Tensor Tensor::asPlainList() const {
  Tensor plain = *this;
  plain.isPlainList_ = true;
  return plain;
}

Tensor Tensor::withDevice(std::string device) const {
  Tensor placed = *this;
  placed.device_ = std::move(device);
  return placed;
}

Tensor Tensor::part(int64_t first, int64_t count) const {
  if (first == 0 && count == size()) {
    return reshaped({count});
  }
  const int64_t offset = first * sizeOf(dtype_);
  const int64_t length = count * sizeOf(dtype_);
  Tensor flat(dtype_, {count}, [whole = *this, offset, length](Progress& progress) {
    std::unique_lock lock(whole.storage_->mutex);
    const PartLoader loadPart = whole.storage_->partLoader;
    lock.unlock();
    return loadPart ? loadPart(offset, length, progress)
                    : whole.bytes(progress).slice(offset, length);
  });
  flat.isPlainList_ = isPlainList_;
  return flat;
}

Tensor Tensor::reshaped(Shape shape) const {
  Tensor other = *this;
  other.shape_ = std::move(shape);
  return other;
}

Tensor Tensor::at(int64_t index) const {
  const int64_t count = size() / shape_.at(0);
  return part(index * count, count).reshaped(Shape(shape_.begin() + 1, shape_.end()));
}

Tensor concatenate(std::vector<Tensor> parts, DType dtype, Shape shape) {
  const int64_t total = checkedByteCount(dtype, shape);
  return {dtype, std::move(shape), [parts = std::move(parts), total](Progress& progress) {
            Bytes joined(total);
            std::byte* next = joined.data();
            for (const Tensor& part : parts) {
              const Bytes bytes = part.bytes(progress);
              next = std::ranges::copy(bytes, next).out;
            }
            return joined;
          }};
}

}  // namespace batchscope
