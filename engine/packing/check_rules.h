#pragma once

// The rules on a collated batch. A rule's severity is the worst that it can have.

#include <array>

#include "engine/core/finding.h"

namespace batchscope::packing::rules {

inline constexpr Rule labelsNotAligned{
    .id = "packing.labels-not-aligned",
    .severity = Severity::Info,
    .when = "The labels are floats, have a shape of their own, or belong to a decoder.",
    .why =
        "The labels of a classifier or a seq2seq model belong to no slot, so no rule looks at "
        "them.",
    .advice = "Nothing, for such a model. Otherwise name the right tensor with --map labels=NAME.",
};

inline constexpr Rule shape{
    .id = "packing.shape",
    .severity = Severity::Error,
    .when =
        "In a packed batch, the labels, loss_mask, seq_idx, position_ids or offsets do not fit the "
        "ids.",
    .why =
        "Tensors of one batch are read slot by slot, so training fails, or broadcasts them and "
        "pairs the wrong slots.",
    .advice = "Truncate, pad and flatten all tensors of the batch in the same way.",
};

inline constexpr Rule cuDtype{
    .id = "packing.cu-dtype",
    .severity = Severity::Error,
    .when = "An offset tensor is not int32.",
    .why =
        "FlashAttention and TransformerEngine take offsets as int32, and refuse or misread any "
        "other dtype.",
    .advice = "Pass dtype=torch.int32 to cumsum, which otherwise widens to int64.",
};

inline constexpr Rule cuOrder{
    .id = "packing.cu-order",
    .severity = Severity::Error,
    .when = "Offsets do not start at 0, have fewer than two entries, or fall.",
    .why = "Attention kernels take each step as a sequence's length, and then read out of bounds.",
    .advice =
        "Store 0 and then the running sums of the lengths, not the lengths. Pad with -1 or "
        "with the last offset, never with 0.",
};

inline constexpr Rule cuEnd{
    .id = "packing.cu-end",
    .severity = Severity::Error,
    .when = "The last offset is not the row's length. Only a warning if it falls short.",
    .why =
        "Past the end, attention reads beyond the batch. Short of it, the last slots get no "
        "attention output, which can be NaN.",
    .advice =
        "Compute the offsets after truncating and padding, and count the padding as a last "
        "sequence.",
};

inline constexpr Rule boundariesDisagree{
    .id = "packing.boundaries-disagree",
    .severity = Severity::Error,
    .when = "Two tensors that describe the boundaries differ.",
    .why =
        "Different layers read different tensors, so they cut the sequences in different places.",
    .advice =
        "Make all these tensors from one list of lengths, after the last step that changes it.",
};

inline constexpr Rule maxSeqlen{
    .id = "packing.max-seqlen",
    .severity = Severity::Error,
    .when = "A stored maximum is below the longest sequence.",
    .why = "Attention kernels size their work by it, and leave out the rest of a longer sequence.",
    .advice = "Take the largest step of the offsets, after any padding is added.",
};

inline constexpr Rule attentionKeys{
    .id = "packing.attention-keys",
    .when =
        "A nemo-thd batch has max_seqlen_q without max_seqlen, or a cu_seqlens_padded that adds "
        "nothing.",
    .why =
        "NeMo Automodel reads max_seqlen alone, and gradients turn NaN without it. A "
        "cu_seqlens_padded selects another kernel path.",
    .advice = "Give the model only cu_seqlens, max_seqlen, position_ids and qkv_format.",
};

inline constexpr Rule cpDivisible{
    .id = "packing.cp-divisible",
    .severity = Severity::Error,
    .when = "A span, or without offsets a row, is no multiple of 2·cp.",
    .why =
        "Context parallelism cuts each sequence into 2·cp equal chunks, and fails or drops "
        "tokens if it cannot.",
    .advice = "Pad each sequence, and not only the total, to a multiple of 2·cp.",
};

inline constexpr Rule totalDivisible{
    .id = "packing.total-divisible",
    .severity = Severity::Error,
    .when =
        "A row is no multiple of tp and of the alignment times cp. Only a warning if tp is from "
        "the dump.",
    .why =
        "Sequence parallelism and FP8 kernels split the token axis evenly, and fail if they "
        "cannot.",
    .advice = "Pad the last sequence until the total is such a multiple.",
};

inline constexpr Rule maskHidesPacking{
    .id = "packing.mask-hides-packing",
    .when = "Rows of several sequences come with a mask of only 0 and 1.",
    .why =
        "Given a mask, a model may obey it and not look for boundaries. Sequences then attend to "
        "each other.",
    .advice = "Drop attention_mask from a packed batch, as DataCollatorWithFlattening does.",
};

inline constexpr Rule maskCrossesBoundary{
    .id = "packing.mask-crosses-boundary",
    .severity = Severity::Error,
    .when = "A square mask lets a token see another sequence.",
    .why =
        "The model learns from the context of unrelated samples, which it never has when served.",
    .advice = "Make the mask block-diagonal: causal, and only within one sequence.",
};

inline constexpr Rule positionNotReset{
    .id = "packing.position-not-reset",
    .when = "A later sequence of a row does not start at the least position.",
    .why =
        "The sequence is trained at positions that it never has when served, and code that finds "
        "boundaries by position misses it.",
    .advice = "Count each sequence's positions from the start.",
};

inline constexpr Rule positionBreak{
    .id = "packing.position-break",
    .severity = Severity::Error,
    .when = "Positions do not rise by 1 within a sequence. Only a warning if it may be a CP shard.",
    .why = "Rotary embeddings then see neighbouring tokens at the wrong distance.",
    .advice = "Make the positions after the last step that adds or drops tokens.",
};

inline constexpr Rule doubleBos{
    .id = "packing.double-bos",
    .when = "A sequence opens with BOS twice.",
    .why = "The model is tuned on an opening that it sees neither in pre-training nor when served.",
    .advice = "A chat template writes BOS itself: tokenize its text with add_special_tokens=False.",
};

inline constexpr Rule doubleShift{
    .id = "packing.double-shift",
    .severity = Severity::Error,
    .when =
        "The labels are shifted further than the loss expects. Only a warning if that expectation "
        "is a guess.",
    .why =
        "Shifted twice, the labels teach the model to skip a token. The loss still falls, and "
        "the text comes out garbled.",
    .advice = "Shift once: in the collator or in the loss. transformers models do it in the loss.",
};

inline constexpr Rule missingShift{
    .id = "packing.missing-shift",
    .severity = Severity::Error,
    .when =
        "The labels are shifted less than the loss expects. Only a warning if that expectation is "
        "a guess.",
    .why =
        "The model is asked for a token that it has been shown. The loss drops to nearly 0, and "
        "it learns only to copy.",
    .advice = "Shift the labels left by one within each sequence, or have the loss do it.",
};

inline constexpr Rule placeholderSupervised{
    .id = "packing.placeholder-supervised",
    .severity = Severity::Error,
    .when = "A trained label is a placeholder id.",
    .why = "The model is taught to write placeholders, which are easy and so dilute the loss.",
    .advice = "Set the labels of image, video and audio tokens to the ignore index.",
};

inline constexpr Rule labelRange{
    .id = "packing.label-range",
    .severity = Severity::Error,
    .when = "A trained label is negative, or past the vocabulary.",
    .why = "Cross-entropy stops with a device-side assert, or a fused kernel reads out of bounds.",
    .advice =
        "Mask with the ignore index that the loss uses, and resize the embeddings after "
        "adding tokens.",
};

inline constexpr Rule unsupervised{
    .id = "packing.unsupervised",
    .severity = Severity::Error,
    .when = "A sequence has no trained token. Only a warning if another has one.",
    .why =
        "Such a sequence costs compute and teaches nothing. A batch of them has a loss of 0 or "
        "NaN.",
    .advice =
        "See whether truncation cut the answer off, or the template that marks answers fails to "
        "match. GRPO may mask a truncated completion on purpose.",
};

inline constexpr Rule labelLeak{
    .id = "packing.label-leak",
    .severity = Severity::Error,
    .when =
        "A label asks for the first token of the next sequence. Only a warning if all tokens are "
        "trained, or the labels come from a mask.",
    .why =
        "The end of one sample is trained to predict the start of an unrelated one. Only plain "
        "pre-training does that on purpose.",
    .advice = "Ignore each sequence's first label, or its last if the labels are shifted.",
};

inline constexpr Rule paddingSupervised{
    .id = "packing.padding-supervised",
    .severity = Severity::Error,
    .when = "A trained label asks for padding.",
    .why =
        "The model is taught to write padding, which is easy and so makes the loss look better "
        "than it is.",
    .advice = "Pad the labels with the ignore index, and any loss mask with 0.",
};

inline constexpr Rule labelMismatch{
    .id = "packing.label-mismatch",
    .when = "A trained label differs from the token that it asks for, while most do not.",
    .why = "At these slots the model is taught another text than it is shown.",
    .advice =
        "Copy the labels from the final ids. Tokenizing prompt and answer apart can cut words "
        "differently.",
};

inline constexpr Rule eosMasked{
    .id = "packing.eos-masked",
    .when = "A trained token is followed by an EOS that is not trained.",
    .why = "The model is never taught to stop, and runs on until the length limit.",
    .advice =
        "Mask labels by attention_mask and not by the pad id, or give padding an id of its own.",
};

/// The check goes stage by stage, and ends after one whose findings leave no sense in the next.
enum class Stage : uint8_t { Shapes = 1, Order, End, Boundaries, Slots, Labels };

struct StagedRule {
  Stage stage;
  const Rule* rule;
};

inline constexpr std::array<StagedRule, 24> staged{{
    {Stage::Shapes, &labelsNotAligned},
    {Stage::Shapes, &shape},
    {Stage::Order, &cuDtype},
    {Stage::Order, &cuOrder},
    {Stage::End, &cuEnd},
    {Stage::Boundaries, &boundariesDisagree},
    {Stage::Boundaries, &maxSeqlen},
    {Stage::Boundaries, &attentionKeys},
    {Stage::Boundaries, &cpDivisible},
    {Stage::Boundaries, &totalDivisible},
    {Stage::Slots, &maskHidesPacking},
    {Stage::Slots, &maskCrossesBoundary},
    {Stage::Slots, &positionNotReset},
    {Stage::Slots, &positionBreak},
    {Stage::Slots, &doubleBos},
    {Stage::Slots, &doubleShift},
    {Stage::Slots, &missingShift},
    {Stage::Slots, &placeholderSupervised},
    {Stage::Slots, &labelRange},
    {Stage::Slots, &unsupervised},
    {Stage::Labels, &labelLeak},
    {Stage::Labels, &paddingSupervised},
    {Stage::Labels, &labelMismatch},
    {Stage::Labels, &eosMasked},
}};

}  // namespace batchscope::packing::rules
