// Photos, and what image processors make of them in plain loops. They share no code with the
// product.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "engine/core/tensor.h"

namespace batchscope::test {

struct Scaling {
  float stored(float level, int64_t channel) const {
    return (level / 255 - mean.at(channel)) / deviation.at(channel);
  }

  std::array<float, 3> mean;
  std::array<float, 3> deviation;
};

inline constexpr Scaling clipScaling{{0.48145466F, 0.4578275F, 0.40821073F},
                                     {0.26862954F, 0.26130258F, 0.27577711F}};
inline constexpr Scaling halfScaling{{0.5F, 0.5F, 0.5F}, {0.5F, 0.5F, 0.5F}};

struct Photo {
  /// No two of its frames, lines, columns or channels are alike.
  static Photo noise(int64_t height, int64_t width, int64_t frames = 1);
  static Photo plain(int64_t height, int64_t width, float level);

  Photo times(float factor) const;
  float at(int64_t frame, int64_t y, int64_t x, int64_t channel) const;
  std::string bytes() const;

  /// Returns [frames, 3, height, width].
  std::vector<float> planes(const Scaling& scaling) const;

  /// Returns Qwen's patches, of which two by two make a token. An image fills both frames of each.
  std::vector<float> patches(const Scaling& scaling, int64_t side) const;

  int64_t frames = 1;
  int64_t height = 0;
  int64_t width = 0;
  std::vector<float> levels;  ///< They are [frames, height, width, 3].
};

inline constexpr int64_t imageTokenOfQwen = 151655;

/// Returns photos of one size as [photos, 3, height, width].
Tensor stackOf(const std::vector<Photo>& photos, const Scaling& scaling = clipScaling);

/// Returns input_ids, pixel_values and image_grid_thw for one row, with three tokens before each
/// image's placeholders and two after them.
std::vector<NamedTensor> qwenBatchOf(const std::vector<Photo>& photos,
                                     const Scaling& scaling = clipScaling, int64_t side = 14);

}  // namespace batchscope::test
