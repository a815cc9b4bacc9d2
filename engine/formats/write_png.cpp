#include "engine/formats/write_png.h"

#include <png.h>

#include "engine/core/error.h"
#include "engine/formats/input.h"
#include "engine/formats/output_file.h"

namespace batchscope::formats {

std::string encodePng(const HostArray<uint8_t>& rgb, int64_t height, int64_t width) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = static_cast<png_uint_32>(width);
  image.height = static_cast<png_uint_32>(height);
  image.format = PNG_FORMAT_RGB;
  image.flags = PNG_IMAGE_FLAG_FAST;
  // Rows that do not compress grow by their filter's byte, and a little by their framing.
  png_alloc_size_t size = (rgb.size() + height) * 9 / 8 + 1024;
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, rgb.data(), 0, nullptr) == 0) {
    fail("cannot be written as a PNG: {}.", std::data(image.message));
  }
  bytes.resize(size);
  return bytes;
}

void writePng(const HostArray<uint8_t>& rgb, int64_t height, int64_t width,
              const std::string& path) {
  const std::string bytes = aboutFile(path, [&] { return encodePng(rgb, height, width); });
  OutputFile file(
      path, {"a PNG file", [](const std::string& old) { return headOfFile(old, 4) == "\x89PNG"; }});
  file.write(bytes);
  file.commit();
}

}  // namespace batchscope::formats
