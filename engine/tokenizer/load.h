#pragma once

#include <memory>
#include <string>

#include "engine/core/settings.h"
#include "engine/tokenizer/tokenizer.h"

namespace batchscope::tokenizer {

struct LoadedTokenizer {
  std::string source;  ///< as the user named it
  Tokenizer tokenizer;
  Settings settings;  ///< what the files beside it say
};

using SharedTokenizer = std::shared_ptr<const LoadedTokenizer>;

/// `source` is a tokenizer.json, a model's folder, or a model's name in the local Hugging Face
/// cache. Nothing is downloaded. Throws Error, naming the file.
SharedTokenizer loadTokenizer(const std::string& source, Progress& progress);

SharedTokenizer tokenizerFromText(const std::string& name, const std::string& json,
                                  Progress& progress);

/// A quick look, to tell a dropped tokenizer from a dump.
bool looksLikeTokenizer(const std::string& path);

}  // namespace batchscope::tokenizer
