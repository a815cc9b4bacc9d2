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
  /// A file's name does not say which plugin it means, and is read as Gpt.
  Plugin plugin = Plugin::None;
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

/// Returns the settings in which a spec differs from the defaults. --base is spelt out as its
/// parts.
Settings settingsOf(const ModelSpec& spec);

/// Returns a spec's flags as they would be typed, such as "--base --beam 2".
std::string flagsOf(const ModelSpec& spec);

struct Preset {
  std::string_view title;
  ModelSpec spec;
};

/// Returns the base spec alone, and with each of the changes that most tests make to it.
std::vector<Preset> presetsFor(const std::string& model);

/// One fact of a spec, under its JSON key.
struct SpecKey {
  std::string_view name;
  std::variant<bool, int64_t, std::string> value;

  bool operator==(const SpecKey&) const = default;
};

/// These return the facts of a spec that an engine's path, or a results file's name, can carry.
std::vector<SpecKey> engineKeysOf(const ModelSpec& spec);
std::vector<SpecKey> resultsKeysOf(const ModelSpec& spec);

/// Returns `engine`, with the fields of `results` that only the name and the folder of results
/// carry.
ModelSpec withResultsOf(ModelSpec engine, const ModelSpec& results);

}  // namespace batchscope::trtllm
