#pragma once

// The rules on M-RoPE position ids. A rule's severity is the worst that it can have.

#include <array>

#include "engine/core/finding.h"

namespace batchscope::positions::rules {

inline constexpr Rule unsupported{
    .id = "positions.unsupported",
    .severity = Severity::Info,
    .when = "The model cannot be guessed, a video holds audio, or a tensor has no usable form.",
    .why = "The position ids of this batch were not checked.",
    .advice =
        "Dump the processor's output as it is, and name an unknown model with --model or --config.",
};

inline constexpr Rule badGrid{
    .id = "positions.bad-grid",
    .severity = Severity::Error,
    .when = "A grid has an entry below 1, or one that its merge size does not divide.",
    .why = "The vision encoder cannot merge such patches into tokens.",
    .advice =
        "Store grids in patches, before merging, and check the merge size against the model's.",
};

inline constexpr Rule badSeconds{
    .id = "positions.bad-seconds",
    .severity = Severity::Error,
    .when = "The seconds are not one finite number of 0 or more for each video.",
    .why = "Videos get each other's time scale, or a senseless one.",
    .advice =
        "Give each row of video_grid_thw its seconds for each step: the temporal patch size over "
        "the frame rate.",
};

inline constexpr Rule secondsMissing{
    .id = "positions.seconds-missing",
    .when = "A timed model has a video of several steps, and no seconds.",
    .why = "Each step then counts as one second, whatever the frame rate was.",
    .advice = "Keep second_per_grid_ts in the collator, and pass it to the model.",
};

inline constexpr Rule truncated{
    .id = "positions.truncated",
    .severity = Severity::Error,
    .when = "A sequence ends or begins inside an image or a video.",
    .why = "Its placeholders no longer match its patches, and the model fails or misplaces them.",
    .advice = "Truncate only text, or drop samples that are too long.",
};

inline constexpr Rule unmatchedMarker{
    .id = "positions.unmatched-marker",
    .when = "A start or an end marker has no partner.",
    .why = "Code that finds images by their markers miscounts them.",
    .advice = "Look for marker tokens in the users' text, and at the chat template.",
};

inline constexpr Rule emptySpan{
    .id = "positions.empty-span",
    .severity = Severity::Error,
    .when =
        "A start marker is directly followed by an end marker. Only a warning for a compact "
        "prompt, as TGI takes it.",
    .why = "The image has no token to go into.",
    .advice = "Let the processor insert the placeholders.",
};

inline constexpr Rule strayPlaceholder{
    .id = "positions.stray-placeholder",
    .severity = Severity::Error,
    .when = "Placeholders have neither a start marker before them nor an end marker after them.",
    .why = "Some implementations number them as text, and others give them the next image's grid.",
    .advice = "Look for placeholder tokens in the users' text, and at the chat template.",
};

inline constexpr Rule tokenCount{
    .id = "positions.token-count",
    .severity = Severity::Error,
    .when = "An image or a video has another number of placeholders than its grid needs.",
    .why = "The model fails, or all later tokens get the wrong positions.",
    .advice = "Keep the grids in the order of their placeholders, and check the merge size.",
};

inline constexpr Rule gridMissing{
    .id = "positions.grid-missing",
    .severity = Severity::Error,
    .when = "No grid is left for an image or a video.",
    .why = "The model has no patches to put in its place.",
    .advice = "Concatenate the grids of all samples in the collator.",
};

inline constexpr Rule gridUnused{
    .id = "positions.grid-unused",
    .severity = Severity::Error,
    .when = "A grid, or one of its frames, has no placeholders.",
    .why = "The model fails, or drops those pixels without a word.",
    .advice = "Drop a sample's pixels and grids when its placeholders are cut off.",
};

inline constexpr Rule pixelRows{
    .id = "positions.pixel-rows",
    .severity = Severity::Error,
    .when = "The pixel values have not one row for each patch of the grids.",
    .why = "The vision encoder fails, or cuts the patches into the wrong images.",
    .advice = "Concatenate pixels and grids in the same order, without padding.",
};

inline constexpr Rule tokenTypes{
    .id = "positions.token-types",
    .severity = Severity::Error,
    .when = "mm_token_type_ids disagrees with the placeholders.",
    .why = "transformers 5 finds images and videos by it, and would number them as text.",
    .advice = "Pad, truncate and pack it exactly as input_ids.",
};

inline constexpr Rule deltas{
    .id = "positions.deltas",
    .severity = Severity::Error,
    .when = "The stored deltas are not those of any accepted variant.",
    .why = "Generated tokens get positions that do not follow on from the prompt's.",
    .advice = "Compute them along with the position ids, and never keep those of another batch.",
};

inline constexpr Rule shape{
    .id = "positions.shape",
    .severity = Severity::Error,
    .when = "position_ids has none of the shapes that models take.",
    .why = "The model fails, or broadcasts the ids to the wrong tokens.",
    .advice = "Store them as [3, B, S], or with a text row as [4, B, S].",
};

inline constexpr Rule axisOrder{
    .id = "positions.axis-order",
    .when = "position_ids has the batch axis first.",
    .why =
        "Models take t, h and w first. With 3 or 4 rows, they mix up rows and axes without an "
        "error.",
    .advice = "Make sure that it is transposed before the model gets it.",
};

inline constexpr Rule textRow{
    .id = "positions.text-row",
    .severity = Severity::Error,
    .when = "Row 0 of four does not count each sequence's tokens from 0.",
    .why = "transformers finds the boundaries of packed sequences in that row.",
    .advice = "Make it an arange for each sequence.",
};

inline constexpr Rule textRowMissing{
    .id = "positions.text-row-missing",
    .when = "Rows of several sequences have only t, h and w, and no offsets.",
    .why = "Nothing tells the model where sequences end, so they attend to each other.",
    .advice = "Add a row 0 that counts each sequence's tokens, or pass the offsets.",
};

inline constexpr Rule timeCollapsed{
    .id = "positions.time-collapsed",
    .when = "All frames of a video have one t, though under hf-4.51 they would not.",
    .why =
        "The model cannot tell the frames' order by position. Since 4.52, transformers rounds the "
        "seconds down first, and 5.3.0 drops time altogether.",
    .advice =
        "Compute the ids as hf-4.51 or vllm does. Outside 5.3.0, at most 2 frames a second also "
        "avoids it.",
};

inline constexpr Rule textOverlap{
    .id = "positions.text-overlap",
    .when = "Text after a video reuses its positions.",
    .why =
        "That text seems to come before the video's end. transformers does this since 5.3, and "
        "vLLM does not.",
    .advice = "Train and serve with the same variant.",
};

inline constexpr Rule otherVariant{
    .id = "positions.other-variant",
    .severity = Severity::Error,
    .when = "The ids are those of a variant that is not accepted.",
    .why = "A model that is trained on one variant and served on another is worse, with no error.",
    .advice = "Use one library version for both, or name the variant that you mean with --variant.",
};

inline constexpr Rule oneDimensional{
    .id = "positions.one-dimensional",
    .severity = Severity::Error,
    .when = "Images or videos are numbered as if they were text.",
    .why = "The model loses the layout of the patches, which it was pre-trained with.",
    .advice = "Compute the ids with get_rope_index, or pass none and let the model do it.",
};

inline constexpr Rule noRestart{
    .id = "positions.no-restart",
    .when = "The positions of a later sequence are right but for a constant.",
    .why =
        "It is trained at positions that it never has when served, and may not be seen as a "
        "sequence.",
    .advice = "Compute the ids for each sample, and then concatenate them.",
};

inline constexpr Rule offset{
    .id = "positions.offset",
    .when = "The positions of a row's first sequence are right but for a constant.",
    .why = "Attention is not changed by it, but generation may go on from the wrong position.",
    .advice = "Pass attention_mask to get_rope_index, so that left padding is not counted.",
};

inline constexpr Rule mismatch{
    .id = "positions.mismatch",
    .severity = Severity::Error,
    .when = "The ids are those of no variant. Only a warning if the seconds had to be assumed.",
    .why = "The model sees its tokens in other places than it was pre-trained to.",
    .advice = "Compute the ids after the last change to the tokens, with the model's own config.",
};

struct StagedRule {
  int stage;
  const Rule* rule;
};

/// A stage runs only if no earlier one found an error.
inline constexpr std::array<StagedRule, 25> staged{{
    {0, &unsupported},  {1, &badGrid},         {1, &badSeconds},    {1, &secondsMissing},
    {2, &truncated},    {2, &unmatchedMarker}, {2, &emptySpan},     {2, &strayPlaceholder},
    {3, &tokenCount},   {3, &gridMissing},     {3, &gridUnused},    {4, &pixelRows},
    {4, &tokenTypes},   {4, &deltas},          {4, &shape},         {4, &axisOrder},
    {4, &textRow},      {4, &textRowMissing},  {4, &timeCollapsed}, {4, &textOverlap},
    {4, &otherVariant}, {4, &oneDimensional},  {4, &noRestart},     {4, &offset},
    {4, &mismatch},
}};

inline std::vector<const Rule*> all() {
  std::vector<const Rule*> list;
  list.reserve(staged.size());
  for (const StagedRule& each : staged) {
    list.push_back(each.rule);
  }
  return list;
}

}  // namespace batchscope::positions::rules
