#pragma once

#include <string>

#include "kernels/device/host_array.h"

namespace batchscope::formats {

/// Returns [height, width, 3] bytes as the content of a PNG file.
std::string encodePng(const HostArray<uint8_t>& rgb, int64_t height, int64_t width);

/// Writes [height, width, 3] bytes. It replaces no file but a PNG. Throws Error, naming the file.
void writePng(const HostArray<uint8_t>& rgb, int64_t height, int64_t width,
              const std::string& path);

}  // namespace batchscope::formats
