#pragma once

#include <vector>

#include "engine/core/tensor.h"
#include "engine/formats/output_file.h"
#include "engine/formats/reading.h"

namespace batchscope::formats {

bool startsAsSafetensors(std::string_view head);

Parsed readSafetensors(const SharedByteSource& input, Reading& reading);

void writeSafetensors(OutputFile& file, const std::vector<NamedTensor>& tensors,
                      Progress& progress);

std::string safetensorsBytesOf(const std::vector<NamedTensor>& tensors, Progress& progress);

}  // namespace batchscope::formats
