#pragma once

// The roles that more than one area reads.

#include "engine/core/names.h"
#include "engine/core/options.h"
#include "engine/intake/batch.h"

namespace batchscope::intake::roles {

namespace detail {

using options::detail::words;

inline constexpr auto ids = words("input_ids", "tokens");
inline constexpr auto labels = words("shift_labels", "labels", "target_ids");
inline constexpr auto positions = words("position_ids");
inline constexpr auto offsets = words("cu_seqlens_q", "cu_seqlens", "cu_seq_lens_q");
inline constexpr auto lossMask = words("loss_mask");
inline constexpr auto attentionMask = words("attention_mask");

}  // namespace detail

inline constexpr Role ids{"Token ids", detail::ids};
inline constexpr Role labels{"Labels", detail::labels, "labels"};
inline constexpr Role positions{"Positions", detail::positions};
inline constexpr Role offsets{"Offsets", detail::offsets, "cu_seqlens"};
inline constexpr Role lossMask{"Loss mask", detail::lossMask};
inline constexpr Role attentionMask{"Attention mask", detail::attentionMask};

}  // namespace batchscope::intake::roles
