#pragma once

#include <string>

#include "kernels/device/host_array.h"

namespace batchscope::formats {

/// Writes [height, width, 3] bytes. It replaces no file but a PNG. Throws Error, naming the file.
void writePng(const HostArray<uint8_t>& rgb, int64_t height, int64_t width,
              const std::string& path);

}  // namespace batchscope::formats
