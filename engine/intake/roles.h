#pragma once

// The roles that more than one area reads.

#include "engine/core/options.h"
#include "engine/intake/batch.h"

namespace batchscope::intake::roles {

namespace detail {

using options::detail::words;

inline constexpr auto ids = words("input_ids", "tokens");
inline constexpr auto lossMask = words("loss_mask");
inline constexpr auto attentionMask = words("attention_mask");

}  // namespace detail

inline constexpr Role ids{"Token ids", detail::ids};
inline constexpr Role lossMask{"Loss mask", detail::lossMask};
inline constexpr Role attentionMask{"Attention mask", detail::attentionMask};

}  // namespace batchscope::intake::roles
