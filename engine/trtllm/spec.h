#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "engine/core/settings.h"
#include "engine/trtllm/declarations.h"

namespace batchscope::trtllm {

/// What a test says about the engine and the results that it wants.
struct ModelSpec {
  enum class Plugin : uint8_t { None, Gpt, Mamba };

  std::string model{modelOption.defaultValue};
  int64_t beam = 1;
  std::string inputFile{inputFileOption.defaultValue};
  int64_t maxOutputLen = 0;
  std::string dtype{dtypeOption.defaultValue};
  Plugin plugin = Plugin::None;  ///< a name does not say which, and is read as Gpt
  bool packed = false;
  std::string kvCache{kvCacheOption.defaultValue};
  int64_t maxInputLen = 0;
  std::string specDecoding{specDecodingOption.defaultValue};
  bool lora = false;
  bool smoothQuant = false;
  bool multipleProfiles = false;
  bool gatherLogits = false;
  int64_t tp = 1;
  int64_t pp = 1;
  int64_t cp = 1;
  bool fmhaFp32Acc = false;

  bool hasPlugin() const { return plugin != Plugin::None; }

  bool hasLongInput() const { return inputFile == longInputFile; }

  bool speculates() const { return specDecoding != specDecodingOption.defaultValue; }

  bool operator==(const ModelSpec&) const = default;
};

bool hasSpecFlag(const Settings& settings);

/// Throws Error if both plugins are asked for.
ModelSpec specOf(const Settings& settings);

/// What differs from the defaults, with --base spelt out.
Settings settingsOf(const ModelSpec& spec);

/// As they would be typed, such as "--base --beam 2".
std::string flagsOf(const ModelSpec& spec);

struct Preset {
  std::string_view title;
  ModelSpec spec;
};

/// The base spec alone, and with each of the changes that most tests make to it.
std::vector<Preset> presetsFor(const std::string& model);

/// One fact of a spec, under its JSON key.
struct SpecKey {
  std::string_view name;
  std::variant<bool, int64_t, std::string> value;

  bool operator==(const SpecKey&) const = default;
};

/// What an engine's path and a results file's name can each carry.
std::vector<SpecKey> engineKeysOf(const ModelSpec& spec);
std::vector<SpecKey> resultsKeysOf(const ModelSpec& spec);

/// `engine`, with what only the name and the folder of `results` say.
ModelSpec withResultsOf(ModelSpec engine, const ModelSpec& results);

}  // namespace batchscope::trtllm
