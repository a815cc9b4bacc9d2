#pragma once

// The options, roles and rules of packing.

#include "engine/core/finding.h"
#include "engine/core/options.h"
#include "engine/intake/roles.h"
#include "engine/packing/check_rules.h"

namespace batchscope::packing {

namespace detail {

using options::detail::words;

inline constexpr auto layouts = words("thd", "bshd");
inline constexpr auto unpadModes = words("left", "mask");
inline constexpr auto targetNames = words("target_ids", "labels");
inline constexpr auto textOffsetNames = words("text_cu_seqlens");
inline constexpr auto embedNames = words("embeds", "text_embs");
inline constexpr auto replacementNames = words("replacements", "audio_embs");
inline constexpr auto replacementLengthNames = words("replacement_lens", "audio_emb_lens");

}  // namespace detail

inline constexpr Option layoutOption{
    .name = "layout",
    .type = OptionType::Choice,
    .label = "Layout",
    .help = "thd lays the sequences end to end; bshd pads each row on the left",
    .defaultValue = "thd",
    .choices = detail::layouts,
};

inline constexpr Option unpadOption{
    .name = "unpad",
    .type = OptionType::Choice,
    .label = "Unpad",
    .help =
        "left drops the pad ids that open a row; mask keeps what attention_mask keeps, and is "
        "the default if there is one",
    .unsetLabel = "automatic",
    .choices = detail::unpadModes,
};

inline constexpr Option cpRankOption{
    .name = "cp-rank",
    .type = OptionType::Integer,
    .label = "CP rank",
    .help = "Take only the slots of this context-parallel rank",
    .unsetLabel = "all",
    .least = 0,
    .most = options::largestSize,
    .below = &options::cp,
};

inline OptionList packOptions() {
  return {&layoutOption,
          &options::cp,
          &cpRankOption,
          &options::tp,
          &options::tokenAlignment,
          &options::padId,
          &options::placeholderId,
          &options::ignoreIndex,
          &unpadOption};
}

inline OptionList checkOptions() {
  return {&options::labels,    &options::dialect,       &options::padId,
          &options::eosId,     &options::bosId,         &options::placeholderId,
          &options::vocabSize, &options::ignoreIndex,   &options::cp,
          &options::tp,        &options::tokenAlignment};
}

inline constexpr intake::Role targetsRole{"Targets", detail::targetNames};
inline constexpr intake::Role textOffsetsRole{"Row offsets", detail::textOffsetNames};
inline constexpr intake::Role embedsRole{"Embeddings", detail::embedNames};
inline constexpr intake::Role replacementsRole{"Replacements", detail::replacementNames};
inline constexpr intake::Role replacementLengthsRole{"Their lengths",
                                                     detail::replacementLengthNames};

inline std::vector<const intake::Role*> packRoles() {
  return {
      &intake::roles::ids, &targetsRole, &intake::roles::lossMask, &intake::roles::attentionMask,
      &textOffsetsRole,    &embedsRole,  &replacementsRole,        &replacementLengthsRole};
}

inline std::vector<const intake::Role*> checkRoles() {
  namespace roles = intake::roles;
  return {&roles::ids,           &roles::labels,    &roles::lossMask,
          &roles::attentionMask, &roles::positions, &roles::offsets};
}

inline constexpr Rule allPaddingRow{
    .id = "packing.all-padding-row",
    .when = "In pack: a row holds only pad ids.",
    .why = "Such a row becomes a sequence of one pad token, which teaches the model nothing.",
    .advice = "Drop empty samples before collating, and check that the pad id is right.",
};

inline constexpr Rule trailingPadKept{
    .id = "packing.trailing-pad-kept",
    .when = "In pack: pad ids follow a row's text.",
    .why =
        "Only left padding is removed, so right padding is packed as if it were text and costs "
        "as much.",
    .advice = "Pad on the left, or dump the attention_mask and use --unpad mask.",
};

inline constexpr Rule padTargetDropped{
    .id = "packing.pad-target-dropped",
    .when = "In pack: a pad id that is kept had a target.",
    .why = "If the pad id is also the EOS id, the model is never taught to stop.",
    .advice = "Give padding an id of its own, or dump the attention_mask and use --unpad mask.",
};

inline std::vector<const Rule*> packingRules() {
  std::vector<const Rule*> all;
  all.reserve(rules::staged.size());
  for (const rules::StagedRule& staged : rules::staged) {
    all.push_back(staged.rule);
  }
  all.insert(all.end(), {&allPaddingRow, &trailingPadKept, &padTargetDropped});
  return all;
}

}  // namespace batchscope::packing
