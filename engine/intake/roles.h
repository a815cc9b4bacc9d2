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
inline constexpr auto trainedMasks =
    words("loss_mask", "completion_mask", "response_mask", "assistant_masks");

}  // namespace detail

inline constexpr Role ids{"Token ids", detail::ids};
inline constexpr Role labels{"Labels", detail::labels, "labels"};
inline constexpr Role positions{"Positions", detail::positions};
inline constexpr Role offsets{"Offsets", detail::offsets, "cu_seqlens"};
inline constexpr Role lossMask{"Loss mask", detail::lossMask};
inline constexpr Role attentionMask{"Attention mask", detail::attentionMask};

/// Without labels, the first of these masks says which ids are trained.
inline constexpr Role trainedMask{"Loss mask", detail::trainedMasks};

/// These masks are multiplied into `trainedMask`.
inline constexpr auto narrowingMasks = options::detail::words("assistant_masks", "tool_mask");

/// These list the lengths of the sequences in each row.
inline constexpr auto lengthNames = options::detail::words("seq_lens", "seq_lengths");

/// Returns whether tensors of that name have an element for each slot.
bool isOfSlots(std::string_view name);

/// Returns whether tensors of that name have an element for each slot, or hold offsets.
bool isOfSlotsOrOffsets(std::string_view name);

/// Returns every name that intake reads, in any kind of batch.
std::vector<std::string_view> allNames();

}  // namespace batchscope::intake::roles
