#pragma once

// The options and roles of BEV pooling.

#include "engine/core/options.h"
#include "engine/intake/roles.h"

namespace batchscope::bev {

namespace detail {

using options::detail::words;

inline constexpr auto modes = words("add", "overwrite", "points");
inline constexpr auto accumulations = words("fp32", "fp16");
inline constexpr auto edges = words("trunc", "floor");
inline constexpr auto orders = words("bczyx", "bzcyx", "bzyxc", "bczxy", "bzcxy", "bzxyc");
inline constexpr auto flips = words("x", "y");

inline constexpr auto forwards = words("x", "y", "-x", "-y");
inline constexpr auto commonGrids = words("bevdet", "bevfusion", "lss", "occ3d", "maptr");
inline constexpr auto depth = words("depth");
inline constexpr auto feat = words("feat");
inline constexpr auto output = words("output");

constexpr Option numbers(std::string_view name, std::string_view label, std::string_view valueName,
                         std::string_view help) {
  return {.name = name,
          .type = OptionType::Numbers,
          .label = label,
          .help = help,
          .valueName = valueName,
          .unsetLabel = valueName};
}

inline constexpr auto ranksBev = words("ranks_bev");
inline constexpr auto cameraPoses = words("sensor2ego", "sensor2egos");
inline constexpr auto cameraRotations = words("rots");
inline constexpr auto intrinsics = words("intrins", "cam2imgs", "intrinsics");

/// These are only drawn, so a dump is sound whatever they hold.
inline constexpr auto sceneNames = words("imgs", "points", "gt_boxes", "cam_names");

/// These are all the names that the area reads.
inline constexpr auto allNames = words(
    "depth", "feat", "output", "ranks_depth", "ranks_feat", "ranks_bev", "interval_starts",
    "interval_lengths", "grad_out", "grad_depth", "grad_feat", "sensor2ego", "sensor2egos", "rots",
    "trans", "intrins", "cam2imgs", "intrinsics", "post_rots", "post_trans", "bda", "bda_rot",
    "xbound", "ybound", "zbound", "dbound", "input_size", "downsample", "bev_feat_shape",
    "grid_config", "coor", "geom_feats", "x", "imgs", "points", "gt_boxes", "cam_names");

}  // namespace detail

/// The modes of pooling, in the order of --mode's choices.
enum class Mode : uint8_t { Add, Overwrite, Points };

inline constexpr std::array allModes{Mode::Add, Mode::Overwrite, Mode::Points};

inline std::string_view nameOf(Mode mode) {
  return detail::modes.at(static_cast<size_t>(mode));
}

inline constexpr Option modeOption{
    .name = "mode",
    .type = OptionType::Choice,
    .label = "Mode",
    .help =
        "Intervals that begin in one cell add up, or the last one wins, or each point goes to its "
        "own cell",
    .defaultValue = "add",
    .choices = detail::modes,
};

inline constexpr Option accumulateOption{
    .name = "accumulate",
    .type = OptionType::Choice,
    .label = "Accumulate",
    .help = "The precision of the forward pass's products and sums",
    .defaultValue = "fp32",
    .choices = detail::accumulations,
};

inline constexpr Option edgeOption{
    .name = "edge",
    .type = OptionType::Choice,
    .label = "Edge",
    .help = "How a coordinate becomes an index; trunc makes cell 0 twice as wide, as upstream does",
    .defaultValue = "trunc",
    .choices = detail::edges,
};

inline constexpr Option xBoundOption =
    detail::numbers("xbound", "x bound", "LO,HI,STEP", "The grid along x");
inline constexpr Option yBoundOption =
    detail::numbers("ybound", "y bound", "LO,HI,STEP", "The grid along y");
inline constexpr Option zBoundOption =
    detail::numbers("zbound", "z bound", "LO,HI,STEP", "The grid along z, which points up");
inline constexpr Option depthBoundOption =
    detail::numbers("dbound", "Depth bound", "LO,HI,STEP", "The depth bins");
inline constexpr Option inputSizeOption =
    detail::numbers("input-size", "Input size", "H,W", "The network's input image, in pixels");
inline constexpr Option gridShapeOption = detail::numbers(
    "bev-shape", "Grid shape", "B,Z,Y,X,C", "The grid's sizes, where there is no geometry");
inline constexpr Option cellOption =
    detail::numbers("cell", "", "B,Z,Y,X", "List the points that fall in this cell");

inline constexpr Option downsampleOption{
    .name = "downsample",
    .type = OptionType::Integer,
    .label = "Downsample",
    .help =
        "Input pixels for each feature pixel; without it, the sizes of depth decide, or else 16",
    .unsetLabel = "automatic",
    .least = 1,
    .most = options::largestSize,
};

inline constexpr Option sidOption{
    .name = "sid",
    .type = OptionType::Switch,
    .label = "SID bins",
    .help = "Space the depth bins evenly in their logarithm",
};

inline constexpr Option rebuildOption{
    .name = "rebuild-ranks",
    .type = OptionType::Switch,
    .label = "Rebuild ranks",
    .help = "Build the ranks from the calibration, though the dump has some",
};

inline constexpr Option outputOrderOption{
    .name = "output-order",
    .type = OptionType::Choice,
    .label = "Output order",
    .help = "The axes of the dump's output, slowest first",
    .valueName = "ORDER",
    .unsetLabel = "by shape",
    .choices = detail::orders,
};

inline constexpr Option gradOrderOption{
    .name = "grad-order",
    .type = OptionType::Choice,
    .label = "Gradient order",
    .help = "The axes of grad_out, slowest first",
    .valueName = "ORDER",
    .unsetLabel = "by shape",
    .choices = detail::orders,
};

inline constexpr Option outputFlipOption{
    .name = "output-flip",
    .type = OptionType::Choice,
    .label = "Output flip",
    .help = "An axis that runs backwards in the dump's output",
    .unsetLabel = "none",
    .choices = detail::flips,
};

inline constexpr Option swapFeatOption{
    .name = "swap-feat-layout",
    .type = OptionType::Switch,
    .label = "Swap feat",
    .help = "Read feat channel-first where its shape says channel-last, and the reverse",
};

inline constexpr Option commonGridOption{
    .name = "bev-grid",
    .type = OptionType::Choice,
    .label = "Common grid",
    .help = "The model whose bounds stand in for those that the dump lacks",
    .valueName = "NAME",
    .unsetLabel = "automatic",
    .choices = detail::commonGrids,
};

inline constexpr Option forwardOption{
    .name = "forward",
    .type = OptionType::Choice,
    .label = "Forward axis",
    .help = "The axis of the grid along which the car drives",
    .valueName = "AXIS",
    .unsetLabel = "detect",
    .choices = detail::forwards,
};

inline constexpr Option collapseOption{
    .name = "collapse-z",
    .type = OptionType::Switch,
    .help = "Write the output as [B, Z*C, Y, X]",
};

/// These are the options for the bounds of x, y, z and depth, in that order.
inline constexpr std::array boundOptions{&xBoundOption, &yBoundOption, &zBoundOption,
                                         &depthBoundOption};

/// Returns the options that `bev` and `check` both take.
inline OptionList inputOptions() {
  return {&modeOption,       &commonGridOption,  &forwardOption,    &xBoundOption,
          &yBoundOption,     &zBoundOption,      &depthBoundOption, &inputSizeOption,
          &downsampleOption, &edgeOption,        &sidOption,        &rebuildOption,
          &gridShapeOption,  &outputOrderOption, &outputFlipOption, &gradOrderOption,
          &swapFeatOption};
}

/// Returns the options that only `bev` takes.
inline OptionList resultOptions() {
  return {&accumulateOption, &collapseOption, &cellOption};
}

inline constexpr intake::Role ranksBevRole{"Cell ranks", detail::ranksBev};
inline constexpr intake::Role cameraPosesRole{"Camera poses", detail::cameraPoses};
inline constexpr intake::Role cameraRotationsRole{"Rotations", detail::cameraRotations};
inline constexpr intake::Role intrinsicsRole{"Intrinsics", detail::intrinsics};
inline constexpr intake::Role depthRole{"Depth weights", detail::depth};
inline constexpr intake::Role featRole{"Features", detail::feat};
inline constexpr intake::Role outputRole{"Your output", detail::output};

inline std::vector<const intake::Role*> bevRoles() {
  return {&depthRole, &featRole, &ranksBevRole, &cameraPosesRole, &intrinsicsRole, &outputRole};
}

}  // namespace batchscope::bev
