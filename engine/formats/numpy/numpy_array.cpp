#include "engine/formats/numpy/numpy_array.h"

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/formats/naming.h"
#include "engine/formats/strided.h"

namespace batchscope::formats {
namespace {

constexpr int64_t utf32Bytes = 4;

Bytes inNativeOrder(Bytes stored, const NumpyArray& array, int64_t itemBytes, int64_t unitBytes) {
  if (array.type.bigEndian) {
    swapByteOrder(stored, unitBytes);
  }
  return isContiguous(array.shape, array.strides)
             ? stored
             : gatherStrided(stored, itemBytes, array.shape, array.strides);
}

Value stringsOf(const NumpyArray& array, const Tensor::Loader& loadStored, Reading& reading) {
  const int64_t count = checkedByteCount(DType::UInt8, array.shape);
  if (count > reading.maxNames) {
    failTooManyNames(reading.maxNames);
  }
  const int64_t width = array.type.count;
  const auto units =
      inNativeOrder(loadStored(reading.progress), array, width * utf32Bytes, utf32Bytes)
          .as<char32_t>();

  List items;
  for (int64_t item = 0; item < count; ++item) {
    std::u32string_view characters(units.data() + item * width, width);
    characters = characters.substr(0, characters.find_last_not_of(U'\0') + 1);
    std::string text;
    for (const char32_t character : characters) {
      appendUtf8(text, character);
    }
    items.push_back(reading.tree.add(std::move(text)));
  }
  return nestItems(items, array.shape, reading);
}

Value nestFrom(List::const_iterator& next, const Shape& shape, size_t axis, Reading& reading) {
  if (axis == shape.size()) {
    return *next++;
  }
  List list;
  for (int64_t index = 0; index < shape[axis]; ++index) {
    list.push_back(nestFrom(next, shape, axis + 1, reading));
  }
  return reading.tree.add(std::move(list));
}

}  // namespace

NumpyArray::NumpyArray(std::string_view descr, Shape lengths, bool fortranOrder)
    : type(NumpyType::parse(descr)), shape(std::move(lengths)) {
  checkedByteCount(DType::UInt8, shape);
  strides = fortranOrder ? fortranStrides(shape) : cStrides(shape);
}

bool NumpyArray::isReadable() const {
  return type.dtype() || type.kind == 'U';
}

int64_t NumpyArray::byteCount() const {
  if (const std::optional<DType> dtype = type.dtype()) {
    return checkedByteCount(*dtype, shape);
  }
  return checkedByteCount(DType::UInt32, {checkedByteCount(DType::UInt8, shape), type.count});
}

Value NumpyArray::toValue(const StreamSource& source, int64_t offset, Reading& reading) const {
  const std::optional<DType> dtype = type.dtype();
  if (dtype && !type.bigEndian && isContiguous(shape, strides)) {
    return reading.tree.add(storedTensor(*dtype, shape, source, offset, reading.budget));
  }
  const Tensor::Loader loadStored = [source, offset, bytes = byteCount(),
                                     budget = reading.budget](Progress& progress) {
    return source.load(offset, bytes, *budget, progress);
  };
  if (!dtype) {
    return stringsOf(*this, loadStored, reading);
  }
  return reading.tree.add(Tensor(*dtype, shape, [array = *this, loadStored](Progress& progress) {
    return inNativeOrder(loadStored(progress), array, array.type.count, array.type.count);
  }));
}

Value nestItems(const List& items, const Shape& shape, Reading& reading) {
  // Without items, a shape such as [10^12, 0] would still ask for that many empty lists.
  if (items.empty()) {
    return reading.tree.add(Tensor(DType::Int64, shape, Bytes()).asPlainList());
  }
  auto next = items.begin();
  return nestFrom(next, shape, 0, reading);
}

Skipped skippedForDType(std::string_view descr) {
  if (descr.empty()) {
    return {"structured dtypes are not supported"};
  }
  return {fmt::format("the dtype {} is not supported", descr)};
}

}  // namespace batchscope::formats
