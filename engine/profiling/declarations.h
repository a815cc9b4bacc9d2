#pragma once

// The options of profiling tables.

#include <array>
#include <string_view>

#include "engine/core/options.h"
#include "kernels/profiling/curves.h"

namespace batchscope::profiling {

inline constexpr std::string_view mappingFileName = "op_mapping.yaml";

/// The names are in the order of Method.
inline constexpr std::array<std::string_view, methodCount> methodNames{
    "linear",  "pchip", "sqrt_y",  "loglog",     "tile64",
    "tile128", "sqrt",  "nearest", "alpha_beta", "auto"};

inline std::string_view nameOf(Method method) {
  return methodNames.at(static_cast<size_t>(method));
}

inline constexpr auto unitNames = options::detail::words("ns", "us", "ms", "s", "min", "h");

inline constexpr Option xOption{
    .name = "x",
    .label = "x column",
    .help = "The column of a flat table that its curves run along; a list gives more axes",
    .valueName = "COLUMN,...",
    .unsetLabel = "detect",
};

inline constexpr Option yOption{
    .name = "y",
    .label = "Time column",
    .help = "With --x, the columns that hold times; without it, those that are named as times",
    .valueName = "COLUMN,...",
    .unsetLabel = "detect",
};

inline constexpr Option unitOption{
    .name = "unit",
    .type = OptionType::Choice,
    .label = "Time unit",
    .help = "The unit of --y; without it, the one that the column's name gives, or else us",
    .unsetLabel = "by its name",
    .choices = unitNames,
};

inline constexpr Option groupOption{
    .name = "group",
    .type = OptionType::TextList,
    .label = "Group by",
    .help = "In a tidy table, the columns that tell one curve from another",
    .valueName = "A,B",
    .unsetLabel = "none",
};

inline constexpr Option tableOption{
    .name = "table",
    .label = "Table",
    .help = "Read only this table; in a folder, those whose paths have these parts",
    .valueName = "NAME",
    .unsetLabel = "all",
};

inline constexpr Option whereOption{
    .name = "where",
    .type = OptionType::TextList,
    .help = "Read only the rows with this cell",
    .valueName = "COLUMN=TEXT",
};

inline constexpr Option methodOption{
    .name = "method",
    .type = OptionType::Choice,
    .label = "Method",
    .help = "How to interpolate, in the place of each table's default",
    .valueName = "NAME",
    .unsetLabel = "table's default",
    .choices = methodNames,
};

inline constexpr Option atOption{
    .name = "at",
    .type = OptionType::TextList,
    .help = "Also give each curve's value at these x",
    .valueName = "X,X...",
};

inline constexpr Option queriesOption{
    .name = "queries",
    .help = "A file of queries, or - for standard input: CSV for estimate, and JSON for latency",
    .valueName = "FILE",
};

inline constexpr Option setOption{
    .name = "set",
    .type = OptionType::TextList,
    .help = "An axis or a key of the shape to estimate; with --queries, of all of them",
    .valueName = "COLUMN=VALUE",
};

inline constexpr Option maxRatioOption{
    .name = "max-ratio",
    .type = OptionType::Real,
    .help = "Exit 1 if the rows of some key's value take over R times as long, in the median",
    .valueName = "R",
};

inline constexpr Option gridOption{
    .name = "grid",
    .type = OptionType::TextList,
    .label = "Device grid",
    .help = "The sizes of the grid of ranks, outermost first, which give a rank group its tier",
    .valueName = "48,8,2",
    .unsetLabel = "unknown",
};

inline constexpr Option exactOption{
    .name = "exact",
    .type = OptionType::Switch,
    .label = "Exact only",
    .help = "Never interpolate",
};

inline constexpr Option noPaddingOption{
    .name = "no-padding",
    .type = OptionType::Switch,
    .label = "No padding",
    .help = "Never take a size for a smaller one that was rounded up",
};

/// Returns the options that decide which curves an input has.
inline OptionList tableOptions() {
  return {&xOption, &yOption, &unitOption, &groupOption, &tableOption, &whereOption};
}

inline OptionList lookUpOptions() {
  return {&methodOption, &gridOption, &exactOption, &noPaddingOption};
}

}  // namespace batchscope::profiling
