#include "engine/formats/numpy/npy_reader.h"

#include "engine/core/error.h"
#include "engine/formats/naming.h"
#include "engine/formats/numpy/numpy_array.h"
#include "engine/formats/pickle/pickle_machine.h"

namespace batchscope::formats {
namespace {

struct ReadArray {
  Value value;
  int64_t spareBytes = 0;  ///< So many bytes of the source follow the array.
};

/// Returns how many of the `left` bytes follow an array that cannot be read. The size of a record
/// is not known, so an array of them is taken to fill its file.
int64_t bytesAfterUnreadable(const NumpyArray& array, int64_t left) {
  constexpr int64_t bytesOfTime = 8;
  const bool isTime = array.type.kind == 'M' || array.type.kind == 'm';
  const int64_t itemBytes = isTime ? bytesOfTime : array.type.count;
  const int64_t items = checkedByteCount(DType::UInt8, array.shape);
  return itemBytes > 0 && items <= left / itemBytes ? left - items * itemBytes : 0;
}

ReadArray readFirstArray(const StreamSource& source, Reading& reading) {
  const NpyHeader header = readNpyHeader(*source.open(), source.size);
  const NumpyArray array(header.descr, header.shape, header.fortranOrder);
  if (array.type.kind == 'O') {
    PickleCursor cursor(source.toInput(*reading.budget), header.dataOffset);
    reading.reuse.allowFor(cursor.remaining());
    const Value objects = readPickle(cursor, reading);
    return {objects, cursor.remaining()};
  }
  if (!array.isReadable()) {
    return {reading.tree.add(skippedForDType(header.descr)),
            bytesAfterUnreadable(array, source.size - header.dataOffset)};
  }
  const int64_t bytes = array.byteCount();
  const int64_t spare = source.size - header.dataOffset - bytes;
  if (spare < 0) {
    failCutOff(header.dataOffset + std::min(bytes, INT64_MAX - header.dataOffset), source.size);
  }
  return {array.toValue(source, header.dataOffset, reading), spare};
}

}  // namespace

Value readNpyArray(const StreamSource& source, Reading& reading) {
  const ReadArray array = readFirstArray(source, reading);
  reading.noteUnreadBytes(array.spareBytes);
  return array.value;
}

Parsed readNpy(const SharedByteSource& input, Reading& reading) {
  List arrays;
  int64_t left = input->size();
  const auto startsAsArray = [&] {
    const int64_t magicBytes = std::min(left, std::ssize(npyMagic));
    return input->readString(input->size() - left, magicBytes) == npyMagic;
  };
  while (arrays.empty() || startsAsArray()) {
    if (std::ssize(arrays) == reading.maxNames) {
      failTooManyNames(reading.maxNames);
    }
    const ReadArray array = readFirstArray(streamOf(input, input->size() - left, left), reading);
    arrays.push_back(array.value);
    left = array.spareBytes;
  }
  reading.noteUnreadBytes(left);
  return {"npy", reading.rootOf(std::move(arrays))};
}

}  // namespace batchscope::formats
