#pragma once

// The options and roles of planning.

#include "engine/core/options.h"
#include "engine/intake/batch.h"

namespace batchscope::plan {

namespace detail {
using options::detail::words;
inline constexpr auto overflows = words("truncate", "drop");
inline constexpr auto strategies = words("none", "sequential", "ffd", "bfd");
inline constexpr auto lengthNames = words("lengths", "seq_lens", "seq_lengths");
}  // namespace detail

inline constexpr Option capacityOption{
    .name = "capacity",
    .type = OptionType::Integer,
    .label = "Capacity",
    .help = "The slots of one packed row",
    .unsetLabel = "automatic",
    .least = 1,
};

inline constexpr Option overflowOption{
    .name = "overflow",
    .type = OptionType::Choice,
    .label = "Too long",
    .help = "What becomes of a sequence that no row can hold",
    .defaultValue = "truncate",
    .choices = detail::overflows,
};

inline constexpr Option strategyOption{
    .name = "strategy",
    .type = OptionType::Choice,
    .label = "Export",
    .help = "Whose bins are written; all four are reported",
    .valueName = "NAME",
    .defaultValue = "bfd",
    .choices = detail::strategies,
};

inline OptionList planOptions() {
  return {&capacityOption, &options::cp, &overflowOption, &strategyOption};
}

inline constexpr intake::Role lengthsRole{"Lengths", detail::lengthNames};

}  // namespace batchscope::plan
