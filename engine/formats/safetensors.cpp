#include "engine/formats/safetensors.h"

#include <algorithm>
#include <array>

#include "engine/core/error.h"
#include "engine/core/json_writer.h"
#include "engine/formats/numpy/npy_header.h"
#include "engine/formats/stream.h"
#include "engine/formats/text/json_reader.h"

namespace batchscope::formats {
namespace {

constexpr int64_t headerLengthBytes = 8;
constexpr int64_t maxSafetensorsHeaderBytes = 100'000'000;
constexpr std::string_view metadataKey = "__metadata__";

/// These names are in the order of DType.
constexpr std::array<std::string_view, 15> safetensorsTypes{
    "BOOL", "I8",  "I16",  "I32", "I64", "U8",      "U16",    "U32",
    "U64",  "F16", "BF16", "F32", "F64", "F8_E4M3", "F8_E5M2"};

[[noreturn]] void failBadSafetensors(std::string_view problem) {
  fail("has a damaged safetensors header: {}. Save it again.", problem);
}

struct StoredTensor {
  std::string type;
  Shape shape;
  int64_t begin = 0;
  int64_t end = 0;
};

StoredTensor describeStored(const std::string& name, const Value& description) {
  const auto* type = as<std::string>(valueAt(description, "dtype"));
  const std::optional<Shape> shape = sizesIn(valueAt(description, "shape"));
  const std::optional<Shape> offsets = sizesIn(valueAt(description, "data_offsets"));
  if (type == nullptr || !shape || !offsets || offsets->size() != 2) {
    failBadSafetensors(fmt::format("{} lacks a valid dtype, shape or data_offsets", name));
  }
  return {*type, *shape, offsets->front(), offsets->back()};
}

Value lazyTensor(const std::string& name, const StoredTensor& stored, const StreamSource& data,
                 Reading& reading) {
  const auto* type = std::ranges::find(safetensorsTypes, stored.type);
  if (type == safetensorsTypes.end()) {
    return reading.tree.add(Skipped{fmt::format("the dtype {} is not supported", stored.type)});
  }
  const Tensor tensor = storedTensor(static_cast<DType>(type - safetensorsTypes.begin()),
                                     stored.shape, data, 0, reading.budget);
  if (tensor.byteCount() != data.size) {
    failBadSafetensors(fmt::format("{} is {}, which takes {} bytes, but its offsets span {}", name,
                                   tensor.typeText(), tensor.byteCount(), data.size));
  }
  return reading.tree.add(tensor);
}

}  // namespace

bool startsAsSafetensors(std::string_view head) {
  return head.size() > 8 && littleEndian<uint32_t>(head, 4) == 0 && head[8] == '{';
}

Parsed readSafetensors(const SharedByteSource& input, Reading& reading) {
  const auto headerBytes = littleEndian<int64_t>(input->readString(0, headerLengthBytes), 0);
  if (headerBytes > maxSafetensorsHeaderBytes) {
    failBadSafetensors(fmt::format("it has {} bytes, and the limit is {}", headerBytes,
                                   maxSafetensorsHeaderBytes));
  }
  const int64_t dataOffset = headerLengthBytes + headerBytes;
  if (dataOffset > input->size()) {
    fail(
        "is cut off in its header: it has {} bytes, and should have at least {}. Copy or save it "
        "again.",
        input->size(), dataOffset);
  }

  const JsonResult header = parseJson(input->readString(headerLengthBytes, headerBytes), reading);
  if (!header.root) {
    failBadSafetensors(header.problem);
  }
  int64_t expectedSize = dataOffset;
  for (auto& [key, value] : *as<Dict>(*header.root)) {
    const std::string& name = *as<std::string>(key);
    if (name != metadataKey) {
      const StoredTensor stored = describeStored(name, value);
      expectedSize = std::max(expectedSize, dataOffset + stored.end);
      value = lazyTensor(name, stored,
                         streamOf(input, dataOffset + stored.begin, stored.end - stored.begin),
                         reading);
    }
  }
  if (expectedSize > input->size()) {
    failCutOff(expectedSize, input->size());
  }
  return {"safetensors", *header.root};
}

namespace {

struct FileLayout {
  std::string start;
  std::vector<const NamedTensor*> dataOrder;
};

FileLayout fileLayoutOf(const std::vector<NamedTensor>& tensors) {
  // Wide elements go first, so that every tensor is aligned for readers that map the file. The
  // header keeps the order that was given.
  std::vector<const NamedTensor*> dataOrder;
  dataOrder.reserve(tensors.size());
  for (const NamedTensor& named : tensors) {
    if (named.name == metadataKey) {
      fail("safetensors reserves the name {}. Write an npz file instead.", metadataKey);
    }
    dataOrder.push_back(&named);
  }
  std::ranges::stable_sort(dataOrder, std::greater(),
                           [](const NamedTensor* named) { return sizeOf(named->tensor.dtype()); });
  std::vector<int64_t> offsets(tensors.size());
  int64_t dataBytes = 0;
  for (const NamedTensor* named : dataOrder) {
    offsets[named - tensors.data()] = dataBytes;
    dataBytes += named->tensor.byteCount();
  }

  JsonWriter json;
  for (size_t index = 0; index < tensors.size(); ++index) {
    const Tensor& tensor = tensors[index].tensor;
    json.key(tensors[index].name).beginObject();
    json.key("dtype").text(safetensorsTypes.at(static_cast<size_t>(tensor.dtype())));
    json.key("shape").integers(tensor.shape());
    json.key("data_offsets")
        .integers(std::array{offsets[index], offsets[index] + tensor.byteCount()});
    json.endObject();
  }
  std::string header = json.finish();
  header.resize((header.size() + 7) / 8 * 8, ' ');

  return {littleEndianBytes(uint64_t{header.size()}) + header, dataOrder};
}

}  // namespace

void writeSafetensors(OutputFile& file, const std::vector<NamedTensor>& tensors,
                      Progress& progress) {
  const FileLayout layout = fileLayoutOf(tensors);
  file.write(layout.start);
  for (const NamedTensor* named : layout.dataOrder) {
    file.write(named->tensor.bytes(progress), progress);
  }
}

std::string safetensorsBytesOf(const std::vector<NamedTensor>& tensors, Progress& progress) {
  FileLayout layout = fileLayoutOf(tensors);
  for (const NamedTensor* named : layout.dataOrder) {
    const Bytes bytes = named->tensor.bytes(progress);
    layout.start.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  }
  return std::move(layout.start);
}

}  // namespace batchscope::formats
