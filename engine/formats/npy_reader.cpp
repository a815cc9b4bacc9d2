#include "engine/formats/npy_reader.h"

#include "engine/core/error.h"
#include "engine/formats/numpy_array.h"

namespace batchscope::formats {

Value readNpyArray(const StreamSource& source, Reading& reading) {
  const NpyHeader header = readNpyHeader(*source.open(), source.size);
  const NumpyArray array{NumpyType::parse(header.descr), header.shape, header.fortranOrder};
  if (!array.isReadable()) {
    return reading.tree.add(skippedForDType(header.descr));
  }

  const int64_t bytes = array.byteCount();
  const int64_t spare = source.size - header.dataOffset - bytes;
  if (spare < 0) {
    failCutOff(header.dataOffset + std::min(bytes, INT64_MAX - header.dataOffset), source.size);
  }
  if (spare > 0) {
    reading.notes.push_back(fmt::format(
        "{} bytes after the first array were not read. Was save called more than once?", spare));
  }

  return array.toValue(
      [source, skip = header.dataOffset, bytes, budget = reading.budget](Progress& progress) {
        return aboutFile(source.fileName, [&] {
          const std::unique_ptr<Stream> stream = source.open();
          stream->readString(skip);
          return stream->readBytes(bytes, *budget, progress);
        });
      },
      reading);
}

Parsed readNpy(const SharedInput& input, Reading& reading) {
  return {"npy", readNpyArray(streamOf(input, 0, input->size()), reading)};
}

}  // namespace batchscope::formats
