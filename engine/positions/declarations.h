#pragma once

// The options and roles of position ids.

#include "engine/core/options.h"
#include "engine/intake/roles.h"
#include "engine/positions/model.h"

namespace batchscope::positions {

namespace detail {
using options::detail::words;
inline constexpr auto imageGridNames = words("image_grid_thw");
inline constexpr auto videoGridNames = words("video_grid_thw");
inline constexpr auto secondsNames = words("second_per_grid_ts", "video_second_per_grid");
inline constexpr auto deltaNames = words("rope_deltas", "mrope_position_deltas");
}  // namespace detail

inline constexpr Option modelOption{
    .name = "model",
    .type = OptionType::Choice,
    .label = "Model",
    .help = "The model, if it is not to be guessed",
    .valueName = "NAME",
    .unsetLabel = "guess",
    .listChoices = modelNames,
};

inline constexpr Option variantOption{
    .name = "variant",
    .type = OptionType::Choice,
    .label = "Variant",
    .help = "The implementation to follow",
    .valueName = "NAME",
    .unsetLabel = "any",
    .choices = variantNames,
};

inline constexpr Option expandOption{
    .name = "expand",
    .type = OptionType::Switch,
    .label = "Expand",
    .help = "Put each grid's placeholders between its markers first",
};

inline constexpr Option textRowOption{
    .name = "text-row",
    .type = OptionType::Switch,
    .label = "Text row",
    .help = "Write a row 0 that counts each sequence's tokens, as packed rows need",
};

inline constexpr Option rateOption{
    .name = "tokens-per-second",
    .type = OptionType::Integer,
    .label = "Per second",
    .help = "The positions for each second of video, in a timed model",
    .unsetLabel = "model's",
    .least = 1,
    .most = options::largestSize,
};

inline constexpr Option sectionOption{
    .name = "mrope-section",
    .label = "Section",
    .help = "How many rotary frequencies each axis takes",
    .valueName = "A,B,C",
    .unsetLabel = "model's",
};

inline constexpr Option startIdOption{
    .name = "vision-start-token-id",
    .type = OptionType::Integer,
    .label = "Start marker",
    .help = "The id of the marker before an image or a video",
    .unsetLabel = "model's",
};

inline constexpr Option endIdOption{
    .name = "vision-end-token-id",
    .type = OptionType::Integer,
    .label = "End marker",
    .help = "The id of the marker after an image or a video",
    .unsetLabel = "model's",
};

/// Returns the options of `check`. The `positions` command also takes textRowOption.
inline OptionList positionOptions() {
  return {&modelOption,           &options::config, &variantOption, &expandOption,
          &options::mergeSize,    &rateOption,      &sectionOption, &options::imageTokenId,
          &options::videoTokenId, &startIdOption,   &endIdOption};
}

inline constexpr intake::Role imageGridsRole{"Image grids", detail::imageGridNames};
inline constexpr intake::Role videoGridsRole{"Video grids", detail::videoGridNames};
inline constexpr intake::Role secondsRole{"Seconds", detail::secondsNames};
inline constexpr intake::Role deltasRole{"Deltas", detail::deltaNames};

inline std::vector<const intake::Role*> positionRoles() {
  return {&intake::roles::ids,       &intake::roles::attentionMask,
          &intake::roles::positions, &imageGridsRole,
          &videoGridsRole,           &secondsRole};
}

}  // namespace batchscope::positions
