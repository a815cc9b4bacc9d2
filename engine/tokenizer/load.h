#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/core/settings.h"
#include "engine/report/findings_text.h"
#include "engine/tokenizer/tokenizer.h"

namespace batchscope::tokenizer {

/// What a model's files say of its images. What they leave out is empty or 0.
struct ImageFacts {
  /// A level from 0 to 1 is stored as (level - mean) / deviation. Each has three channels.
  std::vector<double> mean;
  std::vector<double> deviation;
  std::string encoderType;
  int64_t patchSize = 0;
  int64_t mergeSize = 0;
};

/// What the files beside a tokenizer say, as plain facts. Each area draws its own conclusions.
struct ModelFiles {
  Settings settings;  ///< These are the special ids and the size of the vocabulary.
  std::string configPath;
  std::string modelType;     ///< It is empty unless there is a config.json that names one.
  std::string architecture;  ///< It is a class such as LlamaForCausalLM, or empty.
  bool isEncoderDecoder = false;
  std::string chatTemplate;  ///< It is only text to us, and empty if the model has none.
  /// This is the BOS that the template can write. The settings may have another, from config.json.
  std::optional<int64_t> templateBosId;
  /// Generation stops at these. Unlike the EOS ids of the settings, they may include the pad id.
  std::vector<int64_t> generationStopIds;
  ImageFacts images;
};

struct LoadedTokenizer {
  std::string source;  ///< It is the path or name that the user gave.
  Tokenizer tokenizer;
  ModelFiles model;
  std::vector<std::string> files;  ///< These are the paths of all files that were read.
  std::string checksum;            ///< It changes with the content of any of those files.
};

using SharedTokenizer = std::shared_ptr<const LoadedTokenizer>;

/// Loads a tokenizer.json, a model's folder, or a model of that name in the local Hugging Face
/// cache. Nothing is downloaded. Throws Error, naming the file.
SharedTokenizer loadTokenizer(const std::string& source, Progress& progress);

SharedTokenizer tokenizerFromText(const std::string& name, const std::string& json,
                                  Progress& progress);

/// Returns how excerpts show the tokens of a tokenizer, which may be null.
TokenText tokenTextOf(SharedTokenizer loaded);

/// Returns the names of the models in the local Hugging Face cache that have a tokenizer, sorted.
std::vector<std::string> cachedModels();

/// Takes a quick look at a path, to tell a dropped tokenizer from a dump.
bool looksLikeTokenizer(const std::string& path);

}  // namespace batchscope::tokenizer
