#include "engine/formats/pickle/torch_tensor.h"

#include <algorithm>
#include <array>

#include "engine/core/error.h"
#include "engine/core/memory.h"
#include "engine/core/names.h"
#include "engine/formats/strided.h"

namespace batchscope::formats {
namespace {

struct StorageType {
  std::string_view name;
  std::optional<DType> dtype;
  int64_t elementBytes;
};

constexpr std::array<StorageType, 14> storageTypes{{
    {"BoolStorage", DType::Bool, 1},
    {"CharStorage", DType::Int8, 1},
    {"ByteStorage", DType::UInt8, 1},
    {"UntypedStorage", DType::UInt8, 1},
    {"ShortStorage", DType::Int16, 2},
    {"IntStorage", DType::Int32, 4},
    {"LongStorage", DType::Int64, 8},
    {"HalfStorage", DType::Float16, 2},
    {"BFloat16Storage", DType::BFloat16, 2},
    {"FloatStorage", DType::Float32, 4},
    {"DoubleStorage", DType::Float64, 8},
    {"ComplexFloatStorage", std::nullopt, 8},
    {"ComplexDoubleStorage", std::nullopt, 16},
    {"QInt32Storage", std::nullopt, 4},
}};

void negate(Bytes& bytes, DType dtype) {
  const int64_t size = sizeOf(dtype);
  for (int64_t offset = 0; offset < bytes.size(); offset += size) {
    uint64_t bits = 0;
    std::memcpy(&bits, bytes.data() + offset, size);
    bits = isFloat(dtype) ? bits ^ uint64_t { 1 } << (8 * size - 1) : ~bits + 1;
    std::memcpy(bytes.data() + offset, &bits, size);
  }
}

/// A tensor as a view of its storage.
struct StorageView {
  std::shared_ptr<TorchStorage> storage;
  DType dtype;
  int64_t offset;
  Shape shape;
  Strides strides;
  bool negated;
  std::shared_ptr<ByteBudget> budget;

  /// Counts the elements of the storage from the tensor's first to its last. Throws Error if they
  /// reach outside the storage.
  int64_t checkedExtent() const {
    if (checkedByteCount(dtype, shape) == 0) {
      return 0;
    }
    int64_t room = storage->byteCount() / sizeOf(dtype) - offset - 1;
    const int64_t roomAtFirst = room;
    for (size_t axis = 0; room >= 0 && axis < shape.size(); ++axis) {
      int64_t reach = 0;
      room = __builtin_mul_overflow(shape[axis] - 1, strides[axis], &reach) ? -1 : room - reach;
    }
    if (room < 0) {
      fail(
          "is damaged: a tensor of shape {} reaches outside its storage of {} bytes. Save it "
          "again.",
          shapeText(shape), storage->byteCount());
    }
    return roomAtFirst - room + 1;
  }

  /// Reads bytes of the storage. `firstByte` counts from the tensor's first element.
  Bytes loadStored(int64_t firstByte, int64_t bytes, Progress& progress) const {
    const std::optional<StreamSource>& data = storage->data;
    if (bytes == 0 || !data) {
      return {};
    }
    Bytes stored = data->load(offset * sizeOf(dtype) + firstByte, bytes, *budget, progress);
    if (storage->bigEndian) {
      swapByteOrder(stored, sizeOf(dtype));
    }
    if (negated) {
      negate(stored, dtype);
    }
    return stored;
  }

  Bytes load(Progress& progress) const {
    const int64_t extentBytes = checkedExtent() * sizeOf(dtype);
    Bytes stored = loadStored(0, extentBytes, progress);
    if (stored.empty() || isContiguous(shape, strides)) {
      return stored;
    }
    // The copy is charged at its full size, since with strides of 0 a few stored bytes can stand
    // for any number of elements.
    const int64_t bytes = checkedByteCount(dtype, shape);
    budget->refund(extentBytes);
    const std::optional<StreamSource>& data = storage->data;
    aboutFile(data ? data->fileName : "", [&] {
      budget->spend(bytes);
      requireMemory(bytes, 1, "a tensor");
    });
    return gatherStrided(stored, sizeOf(dtype), shape, strides);
  }

  Bytes loadPart(int64_t firstByte, int64_t bytes, Progress& progress) const {
    Bytes part = loadStored(firstByte, bytes, progress);
    budget->refund(bytes);
    return part;
  }
};

Value viewOfStorage(const CallArguments& call, std::optional<DType> dtype,
                    std::string_view typeName, const Value& flags) {
  if (!dtype) {
    return call.reading.tree.add(Skipped{fmt::format("{} is not supported", typeName)});
  }
  const auto view = std::make_shared<const StorageView>(
      StorageView{call.get<std::shared_ptr<TorchStorage>>(0), *dtype, call.size(1), call.sizes(2),
                  call.sizes(3), valueAt(flags, "neg") == Value(true), call.reading.budget});
  if (view->strides.size() != view->shape.size()) {
    call.refuse();
  }
  view->checkedExtent();

  Tensor::PartLoader loadPart;
  const std::optional<StreamSource>& data = view->storage->data;
  if (isContiguous(view->shape, view->strides) && (!data || data->allowsParts)) {
    loadPart = std::bind_front(&StorageView::loadPart, view);
  }
  return call.reading.tree.add(
      Tensor(*dtype, view->shape, std::bind_front(&StorageView::load, view), loadPart)
          .withDevice(view->storage->device));
}

}  // namespace

TorchStorage TorchStorage::describe(const CallArguments& id) {
  constexpr size_t longestDevice = 100;
  id.countAsUsed();
  if (id.get<std::string>(0) != "storage") {
    id.refuse();
  }
  TorchStorage storage{.key = id.get<std::string>(2),
                       .typeName = id.get<Global>(1).name,
                       .count = id.size(4),
                       .device = id.get<std::string>(3).substr(0, longestDevice)};
  const auto* type =
      std::ranges::find(storageTypes, names::lastPart(storage.typeName), &StorageType::name);
  if (type != storageTypes.end()) {
    storage.dtype = type->dtype;
    storage.elementBytes = type->elementBytes;
  }
  if (storage.count > INT64_MAX / storage.elementBytes) {
    id.refuse();
  }
  return storage;
}

Value rebuildTensor(const CallArguments& call) {
  const TorchStorage& storage = *call.get<std::shared_ptr<TorchStorage>>(0);
  return viewOfStorage(call, storage.dtype, storage.typeName, call.optional(6));
}

Value rebuildTensorOfDType(const CallArguments& call) {
  const std::string& typeName = call.get<Global>(6).name;
  return viewOfStorage(call, dtypeNamed(names::lastPart(typeName)), typeName, call.optional(7));
}

}  // namespace batchscope::formats
