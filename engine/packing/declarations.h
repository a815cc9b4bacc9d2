#pragma once

// The options and roles of packing.

#include "engine/chat/declarations.h"
#include "engine/core/options.h"
#include "engine/intake/dialect.h"
#include "engine/intake/roles.h"
#include "engine/intake/task.h"
#include "engine/intake/trainer.h"

namespace batchscope::packing {

namespace detail {

using options::detail::words;

inline constexpr auto layouts = words("thd", "bshd");
inline constexpr auto unpadModes = words("left", "mask");
inline constexpr auto maximumNames =
    words("max_seqlen", "max_seqlen_q", "max_seqlen_kv", "max_length_q", "max_length_k");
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
  return {&intake::trainerOption, &layoutOption,
          &options::cp,           &cpRankOption,
          &options::tp,           &options::tokenAlignment,
          &options::padId,        &options::placeholderId,
          &options::ignoreIndex,  &unpadOption};
}

inline OptionList checkOptions() {
  return {&intake::trainerOption,
          &intake::taskOption,
          &options::labels,
          &chat::familyOption,
          &chat::markerOption,
          &chat::policyOption,
          &intake::dialectOption,
          &options::padId,
          &options::eosId,
          &options::bosId,
          &options::unknownId,
          &options::decoderStartId,
          &options::placeholderId,
          &options::vocabSize,
          &options::ignoreIndex,
          &options::maxLength,
          &options::cp,
          &options::cut,
          &options::tp,
          &options::pp,
          &options::tokenAlignment};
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

}  // namespace batchscope::packing
