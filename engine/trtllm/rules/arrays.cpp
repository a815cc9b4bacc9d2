#include "engine/trtllm/rules/arrays.h"

#include "engine/formats/numpy/npy_header.h"
#include "engine/formats/numpy/npy_reader.h"
#include "engine/formats/read_dump.h"
#include "engine/formats/readers.h"
#include "engine/trtllm/rules/families.h"

namespace batchscope::trtllm {

namespace rules {

constexpr Rule dtype{
    .id = "trtllm.dtype",
    .severity = Severity::Error,
    .when = "Prompts or results are not int32.",
    .why = "The tests read them as 32-bit ids, and refuse or misread any other type.",
    .advice = "Save them with astype(numpy.int32).",
};

}  // namespace rules

namespace {

/// The tests read nothing but npy files, so no other format will do, though we could read it.
StoredArray arrayIn(const formats::SharedByteSource& input, formats::Reading& reading) {
  requireContent(input);
  const int64_t magicSize = std::min<int64_t>(input->size(), formats::npyMagic.size());
  if (!formats::npyMagic.starts_with(input->readString(0, magicSize))) {
    fail("is no npy file. Save it with numpy.save.");
  }
  const formats::NpyHeader header =
      readNpyHeader(*formats::streamOf(input, 0, input->size()).open(), input->size());
  const formats::NumpyType type = formats::NumpyType::parse(header.descr);
  if (type.kind == 'O') {
    fail("holds Python objects. Save one padded array of numbers.");
  }
  const formats::Value root = type.dtype() ? readNpy(input, reading).root : formats::Value();
  if (const Tensor* tensor = formats::as<Tensor>(root)) {
    return {tensor->shape(), std::string(nameOf(tensor->dtype())), *tensor};
  }
  return {header.shape, header.descr.empty() ? "structured" : header.descr};
}

}  // namespace

std::optional<StoredArray> readArray(Inspection& inspection, const std::string& path) {
  return inspection.tryReading(path, arrayIn);
}

bool checkIdType(Inspection& inspection, const std::string& path, const StoredArray& array) {
  if (!array.tensor || array.tensor->dtype() != DType::Int32) {
    inspection.addOnce(
        {rules::dtype, path, fmt::format("Its ids are {}, and should be int32", array.dtypeName)});
  }
  return array.tensor && isInteger(array.tensor->dtype());
}

std::optional<StoredElements> loadElements(Inspection& inspection, const std::string& path,
                                           const StoredArray& array) {
  try {
    return array.tensor ? std::optional(inspection.context().load(*array.tensor)) : std::nullopt;
  } catch (const Error& error) {
    inspection.addUnreadable(path, error.cause());
    return std::nullopt;
  }
}

Dump dumpOfFile(const ResourceTree& tree, const std::string& path, const Settings& settings,
                Progress& progress) {
  const std::string place = tree.placeOnDisk(path);
  if (!place.empty() && tree.isFolder(path)) {
    return formats::readDump(place, settings, progress);
  }
  return formats::readDumpFromInput(
      place.empty() ? path : place,
      [&](formats::ByteBudget& budget) { return tree.open(path, budget); }, settings, progress);
}

RuleList arrayRules() {
  return {&rules::dtype};
}

}  // namespace batchscope::trtllm
