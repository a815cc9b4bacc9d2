#include "engine/formats/write_tensors.h"

#include "engine/formats/input.h"
#include "engine/formats/numpy/npy_header.h"
#include "engine/formats/safetensors.h"
#include "engine/formats/zip/zip_format.h"
#include "engine/formats/zip/zip_writer.h"

namespace batchscope::formats {
namespace {

bool wantsSafetensors(const std::string& path) {
  return path.ends_with(".safetensors");
}

/// An npz is a zip that is empty or whose first member is an npy file. The member's name tells it
/// from what torch.save writes, which is a zip too.
bool isNpzFile(const std::string& path) {
  constexpr size_t nameLengthOffset = 26;
  constexpr size_t nameOffset = 30;
  const std::string head = headOfFile(path, nameOffset + UINT16_MAX);
  return head.starts_with(zip::endRecordMagic) ||
         (head.starts_with(zip::localHeaderMagic) && head.size() > nameOffset &&
          head.substr(nameOffset, littleEndian<uint16_t>(head, nameLengthOffset))
              .ends_with(".npy"));
}

bool isSafetensorsFile(const std::string& path) {
  return startsAsSafetensors(headOfFile(path, 16));
}

void writeNpz(const Context& context, OutputFile& file, const std::vector<NamedTensor>& tensors) {
  ZipWriter zip(file);
  for (const auto& [name, tensor] : tensors) {
    const bool asItIs = numpyHas(tensor.dtype());
    const Bytes bytes = asItIs ? tensor.bytes(context.progress)
                               : toFloat32(context.device, context.load(tensor))
                                     .download(context.device)
                                     .as<std::byte>();
    zip.add(name + ".npy", npyHeaderOf(asItIs ? tensor.dtype() : DType::Float32, tensor.shape()),
            bytes, context.progress);
  }
  zip.finish();
}

}  // namespace

void writeTensors(const Context& context, const std::vector<NamedTensor>& tensors,
                  const std::string& path) {
  OutputFile file(path, wantsSafetensors(path) ? OutputKind{"a safetensors file", isSafetensorsFile}
                                               : OutputKind{"an npz file", isNpzFile});
  if (wantsSafetensors(path)) {
    writeSafetensors(file, tensors, context.progress);
  } else {
    writeNpz(context, file, tensors);
  }
  file.commit();
}

DType dtypeWhenWritten(DType dtype, const std::string& path) {
  return wantsSafetensors(path) || numpyHas(dtype) ? dtype : DType::Float32;
}

}  // namespace batchscope::formats
