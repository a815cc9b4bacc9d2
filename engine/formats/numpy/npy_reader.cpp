#include "engine/formats/numpy/npy_reader.h"

#include "engine/core/error.h"
#include "engine/formats/numpy/numpy_array.h"
#include "engine/formats/pickle/pickle_machine.h"

namespace batchscope::formats {

Value readNpyArray(const StreamSource& source, Reading& reading) {
  const NpyHeader header = readNpyHeader(*source.open(), source.size);
  const NumpyArray array(header.descr, header.shape, header.fortranOrder);
  if (array.type.kind == 'O') {
    PickleCursor cursor(source.toInput(*reading.budget), header.dataOffset);
    const Value objects = readPickle(cursor, reading);
    reading.noteUnreadBytes(cursor.remaining());
    return objects;
  }
  if (!array.isReadable()) {
    return reading.tree.add(skippedForDType(header.descr));
  }

  const int64_t bytes = array.byteCount();
  const int64_t spare = source.size - header.dataOffset - bytes;
  if (spare < 0) {
    failCutOff(header.dataOffset + std::min(bytes, INT64_MAX - header.dataOffset), source.size);
  }
  reading.noteUnreadBytes(spare);
  return array.toValue(source, header.dataOffset, reading);
}

Parsed readNpy(const SharedByteSource& input, Reading& reading) {
  return {"npy", readNpyArray(streamOf(input, 0, input->size()), reading)};
}

}  // namespace batchscope::formats
