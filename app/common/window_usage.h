#pragma once

// This file says how the window is called, and has the flags that only it takes. The manual pages
// need this without Qt.

#include "app/common/command_line.h"
#include "engine/core/options.h"

namespace batchscope::gui {

namespace detail {

inline constexpr auto themes = options::detail::words("system", "light", "dark");

}  // namespace detail

inline constexpr Option sampleOption{
    .name = "sample",
    .help = "Open a built-in sample, such as speech",
    .valueName = "NAME",
};

inline constexpr Option defaultSampleOption{
    .name = "default-sample",
    .help = "Open this sample if nothing else is to be opened",
    .valueName = "NAME",
};

inline constexpr Option promptOption{
    .name = "prompt",
    .help = "Open a prompt that is only described, such as \"text 4, image 8x12\"",
    .valueName = "LAYOUT",
};

inline constexpr Option workspaceOption{
    .name = "workspace",
    .help = "The workspace to show first",
    .valueName = "AREA",
};

inline constexpr Option viewOption{
    .name = "view",
    .help =
        "The view under the lanes: rows, text, attention, sequences or answers; in BEV, map, side, "
        "compare or intervals; in Profiling, rows, query, accuracy, compare or mapping; in "
        "TensorRT-LLM, tree or paths",
    .valueName = "NAME",
};

inline constexpr Option goToOption{
    .name = "go-to",
    .help =
        "Zoom to a slot or the range FIRST:END; in BEV, to the cell Y,X; in Tensors, to "
        "NAME[INDEX]; in Profiling, to TABLE:ROW; in TensorRT-LLM, to PROMPT,BEAM,STEP; in a run, "
        "to STEP:RANK",
    .valueName = "INDEX",
};

inline constexpr Option followOption{
    .name = "follow",
    .type = OptionType::Switch,
    .help = "Keep looking for new and rewritten files in a run",
};

inline constexpr Option themeOption{
    .name = "theme",
    .type = OptionType::Choice,
    .help = "The colours, for this run",
    .choices = detail::themes,
};

inline constexpr Option screenshotOption{
    .name = "screenshot",
    .help = "Save the window as a PNG file, print its findings and exit; needs no display",
    .valueName = "FILE",
};

inline constexpr Option sizeOption{
    .name = "size",
    .help = "The window's size",
    .valueName = "WIDTHxHEIGHT",
    .defaultValue = "1600x1000",
};

Usage windowUsage();

}  // namespace batchscope::gui
