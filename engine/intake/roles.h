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
inline constexpr auto ranksBev = words("ranks_bev");
inline constexpr auto cameraPoses = words("sensor2ego", "sensor2egos");
inline constexpr auto cameraRotations = words("rots");
inline constexpr auto intrinsics = words("intrins", "cam2imgs", "intrinsics");

}  // namespace detail

inline constexpr Role ids{"Token ids", detail::ids};
inline constexpr Role labels{"Labels", detail::labels, "labels"};
inline constexpr Role positions{"Positions", detail::positions};
inline constexpr Role offsets{"Offsets", detail::offsets, "cu_seqlens"};
inline constexpr Role lossMask{"Loss mask", detail::lossMask};
inline constexpr Role attentionMask{"Attention mask", detail::attentionMask};
inline constexpr Role ranksBev{"Cell ranks", detail::ranksBev};
inline constexpr Role cameraPoses{"Camera poses", detail::cameraPoses};
inline constexpr Role cameraRotations{"Rotations", detail::cameraRotations};
inline constexpr Role intrinsics{"Intrinsics", detail::intrinsics};

/// Whether some tensors are the input of BEV pooling.
inline bool areForBev(const std::vector<Field>& fields) {
  const auto has = [&fields](const Role& role) {
    return std::ranges::any_of(fields, [&role](const Field& field) {
      return field.tensor() != nullptr && role.goesBy(field.name);
    });
  };
  return has(ranksBev) || (has(intrinsics) && (has(cameraPoses) || has(cameraRotations)));
}

}  // namespace batchscope::intake::roles
