#include "tests/support/photo_case.h"

#include <algorithm>

#include "tests/support/checking.h"

namespace batchscope::test {

Photo Photo::noise(int64_t height, int64_t width, int64_t frames) {
  Photo photo{frames, height, width, std::vector<float>(frames * height * width * 3)};
  auto state = static_cast<uint32_t>(height * 131 + width);
  for (float& level : photo.levels) {
    state = state * 1664525U + 1013904223U;
    level = static_cast<float>(state >> 24U);
  }
  return photo;
}

Photo Photo::plain(int64_t height, int64_t width, float level) {
  return {1, height, width, std::vector<float>(height * width * 3, level)};
}

Photo Photo::times(float factor) const {
  Photo scaled = *this;
  for (float& level : scaled.levels) {
    level *= factor;
  }
  return scaled;
}

float Photo::at(int64_t frame, int64_t y, int64_t x, int64_t channel) const {
  return levels[((std::min(frame, frames - 1) * height + y) * width + x) * 3 + channel];
}

std::string Photo::bytes() const {
  return bytesOf(std::vector<uint8_t>(levels.begin(), levels.end()));
}

std::vector<float> Photo::planes(const Scaling& scaling) const {
  std::vector<float> values;
  for (int64_t plane = 0; plane < 3 * frames; ++plane) {
    for (int64_t pixel = 0; pixel < height * width; ++pixel) {
      values.push_back(
          scaling.stored(at(plane / 3, pixel / width, pixel % width, plane % 3), plane % 3));
    }
  }
  return values;
}

std::vector<float> Photo::patches(const Scaling& scaling, int64_t side) const {
  std::vector<float> values;
  const auto addPatch = [&](int64_t firstFrame, int64_t top, int64_t left) {
    for (int64_t plane = 0; plane < 6; ++plane) {
      for (int64_t pixel = 0; pixel < side * side; ++pixel) {
        values.push_back(scaling.stored(
            at(firstFrame + plane % 2, top + pixel / side, left + pixel % side, plane / 2),
            plane / 2));
      }
    }
  };
  for (int64_t frame = 0; frame < frames; frame += 2) {
    for (int64_t top = 0; top < height; top += 2 * side) {
      for (int64_t left = 0; left < width; left += 2 * side) {
        addPatch(frame, top, left);
        addPatch(frame, top, left + side);
        addPatch(frame, top + side, left);
        addPatch(frame, top + side, left + side);
      }
    }
  }
  return values;
}

Tensor stackOf(const std::vector<Photo>& photos, const Scaling& scaling) {
  std::vector<float> values;
  for (const Photo& photo : photos) {
    std::ranges::copy(photo.planes(scaling), std::back_inserter(values));
  }
  return floatTensor({std::ssize(photos), 3, photos.front().height, photos.front().width}, values);
}

std::vector<NamedTensor> qwenBatchOf(const std::vector<Photo>& photos, const Scaling& scaling,
                                     int64_t side) {
  Ints ids;
  Ints grids;
  std::vector<float> values;
  for (const Photo& photo : photos) {
    ids.insert(ids.end(), {40, 41, 151652});
    ids.insert(ids.end(), photo.height * photo.width / (4 * side * side), imageTokenOfQwen);
    ids.insert(ids.end(), {151653, 42});
    grids.insert(grids.end(), {1, photo.height / side, photo.width / side});
    std::ranges::copy(photo.patches(scaling, side), std::back_inserter(values));
  }
  const int64_t width = 6 * side * side;
  return {{"input_ids", tensorOf({1, std::ssize(ids)}, ids)},
          {"pixel_values", floatTensor({std::ssize(values) / width, width}, values)},
          {"image_grid_thw", tensorOf({std::ssize(photos), 3}, grids)}};
}

}  // namespace batchscope::test
