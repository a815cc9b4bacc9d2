#pragma once

#include <string>
#include <vector>

#include "engine/core/context.h"

namespace batchscope::formats {

/// Writes safetensors if `path` ends in .safetensors, else npz. NumPy has no bfloat16 or fp8, so
/// an npz holds those as float32, which is exact.
void writeTensors(const Context& context, const std::vector<NamedTensor>& tensors,
                  const std::string& path);

/// Returns the dtype in which writeTensors stores `dtype`.
DType dtypeWhenWritten(DType dtype, const std::string& path);

}  // namespace batchscope::formats
