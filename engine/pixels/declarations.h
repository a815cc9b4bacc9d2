#pragma once

// The options of pictures, and the names under which batches hold them.

#include "engine/core/options.h"
#include "engine/pixels/image_model.h"

namespace batchscope::pixels {

inline constexpr auto imageNames =
    options::detail::words("pixel_values", "pixel_values_images", "image_pixel_values");
inline constexpr auto videoNames = options::detail::words("pixel_values_videos");
inline constexpr auto audioNames = options::detail::words("input_features", "audio_features");
/// These say which part of the stored pixels is a picture.
inline constexpr auto extentNames = options::detail::words(
    "image_grid_thw", "video_grid_thw", "image_sizes", "pixel_attention_mask", "pixel_mask",
    "spatial_shapes", "image_position_ids", "image_flags");

inline constexpr Option imageModelOption{
    .name = "image-model",
    .type = OptionType::Choice,
    .label = "Image model",
    .help = "The family whose layout the pixels have, if it is not to be guessed",
    .valueName = "NAME",
    .unsetLabel = "guess",
    .listChoices = imageModelNames,
};

inline constexpr Option meanOption{
    .name = "image-mean",
    .type = OptionType::Numbers,
    .label = "Image mean",
    .help = "What the processor takes from levels between 0 and 1",
    .valueName = "R,G,B",
    .unsetLabel = "model's",
};

inline constexpr Option deviationOption{
    .name = "image-std",
    .type = OptionType::Numbers,
    .label = "Image deviation",
    .help = "What the processor then divides them by",
    .valueName = "R,G,B",
    .unsetLabel = "model's",
};

inline constexpr Option patchSizeOption{
    .name = "patch-size",
    .type = OptionType::Integer,
    .label = "Patch size",
    .help = "The pixels along each side of a patch",
    .unsetLabel = "model's",
    .least = 1,
    .most = 4096,
};

inline OptionList pixelOptions() {
  return {&imageModelOption, &meanOption, &deviationOption, &patchSizeOption, &options::mergeSize};
}

}  // namespace batchscope::pixels
