#pragma once

// The options that belong to no single area.

#include <array>

#include "engine/core/option.h"

namespace batchscope::options {

namespace detail {

template <class... Texts>
constexpr std::array<std::string_view, sizeof...(Texts)> words(Texts... texts) {
  return {texts...};
}

inline constexpr auto devices = words("auto", "cpu", "cuda", "strict");
inline constexpr auto conventions = words("shifted", "unshifted");
inline constexpr auto cuts = words("sequences", "row", "slices");
inline constexpr auto tokenTypes = words("uint8", "uint16", "uint32", "int32", "int64");
inline constexpr auto padNames = words("pad_token_id", "padding_id", "pad_id");
inline constexpr auto eosNames = words("eos_token_id", "eos_id");
inline constexpr auto bosNames = words("bos_token_id", "bos_id");
inline constexpr auto unknownNames = words("unk_token_id", "unk_id");
inline constexpr auto decoderStartNames = words("decoder_start_token_id");
inline constexpr auto vocabNames = words("vocab_size");
inline constexpr auto placeholderNames =
    words("placeholder_id", "image_token_id", "video_token_id", "audio_token_id");
inline constexpr auto imageNames = words("image_token_id");
inline constexpr auto videoNames = words("video_token_id");
inline constexpr auto cpNames = words("local_cp_size", "cp_size", "context_parallel_size");
inline constexpr auto tpNames = words("tp_size", "tensor_model_parallel_size");
inline constexpr auto ppNames = words("pp_size", "pipeline_model_parallel_size");
inline constexpr auto alignmentNames = words("token_alignment");
inline constexpr auto ignoreNames = words("ignore_index");

}  // namespace detail

inline constexpr int64_t largestSize = std::numeric_limits<int32_t>::max();

inline constexpr Option device{
    .name = "device",
    .type = OptionType::Choice,
    .label = "Device",
    .help = "Where the kernels run; cuda:N is GPU N. Also BATCHSCOPE_DEVICE",
    .defaultValue = "auto",
    .choices = detail::devices,
    .numberedChoice = "cuda",
};

inline constexpr Option settings{
    .name = "settings",
    .help = "A YAML file that holds flags under their own names; flags win over it",
    .valueName = "FILE",
};

inline constexpr Option json{
    .name = "json",
    .type = OptionType::Switch,
    .help = "Print one JSON object",
};

inline constexpr Option output{
    .name = "output",
    .help = "Write the tensors to this .npz or .safetensors file",
    .valueName = "FILE",
    .shortName = 'o',
};

inline constexpr Option select{
    .name = "select",
    .help = "Read only the names under this prefix, without it",
    .valueName = "PREFIX",
};

inline constexpr Option maxBytes{
    .name = "max-bytes",
    .type = OptionType::Integer,
    .help = "The most bytes of one input to hold in memory",
    .defaultValue = "17179869184",
    .least = 1,
};

inline constexpr Option maxNames{
    .name = "max-names",
    .type = OptionType::Integer,
    .help = "The most names that one input may have",
    .defaultValue = "1000000",
    .least = 1,
};

inline constexpr Option tokenDtype{
    .name = "token-dtype",
    .type = OptionType::Choice,
    .label = "Token type",
    .help = "Read a file without a header as bare token ids of this type",
    .valueName = "TYPE",
    .unsetLabel = "guess",
    .choices = detail::tokenTypes,
};

inline constexpr Option map{
    .name = "map",
    .type = OptionType::TextList,
    .help = "Give a tensor the role of another name, as in labels=my_targets",
    .valueName = "ROLE=NAME",
};

inline constexpr Option batch{
    .name = "batch",
    .help = "Which batch, if the dump holds several",
    .valueName = "NAME",
};

inline constexpr Option tokenizer{
    .name = "tokenizer",
    .help = "A tokenizer.json, a model folder, or a model's name in the local Hugging Face cache",
    .valueName = "PATH",
};

inline constexpr Option padId{
    .name = "pad-id",
    .type = OptionType::Integer,
    .label = "Pad id",
    .help = "The id of the padding token",
    .unsetLabel = "none",
    .dumpNames = detail::padNames,
};

inline constexpr Option eosId{
    .name = "eos-id",
    .type = OptionType::IntegerList,
    .label = "EOS ids",
    .help = "The id of a token that ends a text or a turn",
    .unsetLabel = "none",
    .leadsWithMainValue = true,
    .dumpNames = detail::eosNames,
};

inline constexpr Option bosId{
    .name = "bos-id",
    .type = OptionType::Integer,
    .label = "BOS id",
    .help = "The id of the token that opens a text",
    .unsetLabel = "none",
    .dumpNames = detail::bosNames,
};

inline constexpr Option unknownId{
    .name = "unk-id",
    .type = OptionType::Integer,
    .label = "Unknown id",
    .help = "The id of the token that stands for text outside the vocabulary",
    .unsetLabel = "none",
    .dumpNames = detail::unknownNames,
};

inline constexpr Option decoderStartId{
    .name = "decoder-start-id",
    .type = OptionType::Integer,
    .label = "Decoder start id",
    .help = "The id that a seq2seq model puts before its labels",
    .unsetLabel = "none",
    .dumpNames = detail::decoderStartNames,
};

inline constexpr Option vocabSize{
    .name = "vocab-size",
    .type = OptionType::Integer,
    .label = "Vocabulary size",
    .help = "Every id and label must be below this",
    .unsetLabel = "unknown",
    .least = 1,
    .dumpNames = detail::vocabNames,
};

inline constexpr Option labels{
    .name = "labels",
    .type = OptionType::Choice,
    .label = "Labels",
    .help = "What the loss expects: shifted labels name the next token, unshifted ones their own",
    .unsetLabel = "guess",
    .choices = detail::conventions,
};

inline constexpr Option placeholderId{
    .name = "placeholder-id",
    .type = OptionType::IntegerList,
    .label = "Placeholder ids",
    .help = "An id that stands for audio or image vectors",
    .unsetLabel = "none",
    .dumpNames = detail::placeholderNames,
};

inline constexpr Option imageTokenId{
    .name = "image-token-id",
    .type = OptionType::Integer,
    .label = "Image id",
    .help = "The id of an image's placeholders",
    .unsetLabel = "model's",
    .dumpNames = detail::imageNames,
};

inline constexpr Option videoTokenId{
    .name = "video-token-id",
    .type = OptionType::Integer,
    .label = "Video id",
    .help = "The id of a video's placeholders",
    .unsetLabel = "model's",
    .dumpNames = detail::videoNames,
};

inline constexpr Option mergeSize{
    .name = "merge-size",
    .type = OptionType::Integer,
    .label = "Merge size",
    .help = "The patches along each side of one token",
    .unsetLabel = "model's",
    .least = 1,
    .most = largestSize,
};

inline constexpr Option config{
    .name = "config",
    .label = "Config",
    .help = "A model's config.json, in the place of --model",
    .valueName = "FILE",
    .unsetLabel = "none",
};

inline constexpr Option ignoreIndex{
    .name = "ignore-index",
    .type = OptionType::Integer,
    .label = "Ignore index",
    .help = "The label that the loss ignores",
    .defaultValue = "-100",
    .dumpNames = detail::ignoreNames,
};

inline constexpr Option maxLength{
    .name = "max-length",
    .type = OptionType::Integer,
    .label = "Max length",
    .help = "Tell what cutting each sample to this many tokens would lose",
    .unsetLabel = "none",
    .least = 1,
};

inline constexpr Option cp{
    .name = "cp",
    .type = OptionType::Integer,
    .label = "Context parallel",
    .help = "The context-parallel size; above 1, each sequence is padded to a multiple of twice it",
    .defaultValue = "1",
    .least = 1,
    .most = largestSize,
    .dumpNames = detail::cpNames,
};

/// The order of its choices is that of the enum Cut.
inline constexpr Option cut{
    .name = "cut",
    .type = OptionType::Choice,
    .help =
        "How context parallelism cuts a row: a zigzag in each sequence or over the row, or "
        "contiguous slices",
    .choices = detail::cuts,
};

inline constexpr Option tp{
    .name = "tp",
    .type = OptionType::Integer,
    .label = "Tensor parallel",
    .help = "The tensor-parallel size; the total is padded to a multiple of it",
    .defaultValue = "1",
    .least = 1,
    .most = largestSize,
    .dumpNames = detail::tpNames,
};

inline constexpr Option pp{
    .name = "pp",
    .type = OptionType::Integer,
    .label = "Pipeline parallel",
    .help = "The pipeline-parallel size; so many stages of a run rightly hold the same batch",
    .defaultValue = "1",
    .least = 1,
    .most = largestSize,
    .dumpNames = detail::ppNames,
};

inline constexpr Option tokenAlignment{
    .name = "token-alignment",
    .type = OptionType::Integer,
    .label = "Token alignment",
    .help = "Each CP rank's total is padded to a multiple of this",
    .defaultValue = "1",
    .least = 1,
    .most = largestSize,
    .dumpNames = detail::alignmentNames,
};

/// Returns the options of every command that reads a dump.
inline OptionList reading() {
  return {&select, &maxBytes, &maxNames};
}

/// Returns the options whose values a dump may store.
inline OptionList storedInDumps() {
  return {&padId,       &eosId, &bosId, &unknownId, &decoderStartId, &placeholderId, &vocabSize,
          &ignoreIndex, &cp,    &tp,    &pp,        &tokenAlignment, &imageTokenId,  &videoTokenId};
}

}  // namespace batchscope::options
