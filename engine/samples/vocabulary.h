#pragma once

// The samples' language: a few dozen sentences, and a word-level tokenizer made from them.

#include <cstdint>
#include <string>
#include <vector>

#include "engine/samples/dice.h"

namespace batchscope::samples {

using Ids = std::vector<int64_t>;

inline constexpr int64_t padToken = 0;
inline constexpr int64_t turnStart = 1;
inline constexpr int64_t turnEnd = 2;
inline constexpr int64_t audioToken = 3;
inline constexpr int64_t userToken = 4;
inline constexpr int64_t assistantToken = 5;
inline constexpr int64_t firstWord = 6;

// These ids are those of Qwen2.5-VL, so that the model is recognised.
inline constexpr int64_t visionStart = 151652;
inline constexpr int64_t visionEnd = 151653;
inline constexpr int64_t imageToken = 151655;
inline constexpr int64_t videoToken = 151656;
inline constexpr int64_t chatMlStart = 151644;
inline constexpr int64_t chatMlEnd = 151645;

// This id is that of GPT-2, whose tests in TensorRT-LLM pad with it.
inline constexpr int64_t endOfText = 50256;

/// Returns whole sentences, and stops as soon as they have at least `count` tokens.
Ids anySentences(Dice& dice, int64_t count);

Ids anyTranscriptionRequest(Dice& dice);
Ids anyQuestion(Dice& dice);
Ids anyPictureQuestion(Dice& dice);
Ids systemPrompt();

/// Returns the id of a role's name, or of a line end.
int64_t chatMlToken(std::string_view text);

/// Returns the vocabulary as a tokenizer.json of Hugging Face's tokenizers.
std::string tokenizerJson();

}  // namespace batchscope::samples
