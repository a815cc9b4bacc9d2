#include "engine/formats/write_tensors.h"

#include "engine/formats/numpy/npy_header.h"
#include "engine/formats/safetensors.h"
#include "engine/formats/zip/zip_writer.h"

namespace batchscope::formats {
namespace {

bool wantsSafetensors(const std::string& path) {
  return path.ends_with(".safetensors");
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
  OutputFile file(path);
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
