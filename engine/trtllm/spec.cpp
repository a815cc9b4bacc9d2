#include "engine/trtllm/spec.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "engine/core/error.h"
#include "engine/core/text.h"

namespace batchscope::trtllm {
namespace {

template <class Value>
struct Member {
  const Option* option;
  Value ModelSpec::* value;
};

constexpr std::array<Member<std::string>, 5> textMembers{{
    {&modelOption, &ModelSpec::model},
    {&inputFileOption, &ModelSpec::inputFile},
    {&dtypeOption, &ModelSpec::dtype},
    {&kvCacheOption, &ModelSpec::kvCache},
    {&specDecodingOption, &ModelSpec::specDecoding},
}};

constexpr std::array<Member<int64_t>, 6> countMembers{{
    {&beamOption, &ModelSpec::beam},
    {&maxOutputLenOption, &ModelSpec::maxOutputLen},
    {&maxInputLenOption, &ModelSpec::maxInputLen},
    {&tpOption, &ModelSpec::tp},
    {&ppOption, &ModelSpec::pp},
    {&cpOption, &ModelSpec::cp},
}};

constexpr std::array<Member<bool>, 6> switchMembers{{
    {&packedOption, &ModelSpec::packed},
    {&loraOption, &ModelSpec::lora},
    {&smoothQuantOption, &ModelSpec::smoothQuant},
    {&multipleProfilesOption, &ModelSpec::multipleProfiles},
    {&gatherLogitsOption, &ModelSpec::gatherLogits},
    {&fmhaFp32AccOption, &ModelSpec::fmhaFp32Acc},
}};

/// Returns the keys that the names of both engines and results carry, followed by `more`.
std::vector<SpecKey> commonKeysAnd(const ModelSpec& spec, const std::vector<SpecKey>& more) {
  std::vector<SpecKey> keys{{"dtype", spec.dtype},
                            {"plugin", spec.hasPlugin()},
                            {"packed", spec.packed},
                            {"kv_cache", spec.kvCache},
                            {"smooth_quant", spec.smoothQuant},
                            {"gather_logits", spec.gatherLogits},
                            {"tp", spec.tp},
                            {"pp", spec.pp},
                            {"cp", spec.cp}};
  keys.insert(keys.end(), more.begin(), more.end());
  return keys;
}

}  // namespace

bool hasSpecFlag(const Settings& settings) {
  return std::ranges::any_of(specOptions(),
                             [&settings](const Option* option) { return settings.has(*option); });
}

ModelSpec specOf(const Settings& settings) {
  ModelSpec spec;
  for (const auto& [option, value] : textMembers) {
    spec.*value = settings.text(*option);
  }
  for (const auto& [option, value] : countMembers) {
    spec.*value = settings.integer(*option);
  }
  for (const auto& [option, value] : switchMembers) {
    spec.*value = settings.isOn(*option);
  }

  // A shell completes a folder's name with a slash.
  spec.model.erase(spec.model.find_last_not_of('/') + 1);

  const bool isBase = settings.isOn(baseOption);
  spec.packed = spec.packed || isBase;
  if (isBase && !settings.has(kvCacheOption)) {
    spec.kvCache = "paged";
  }
  if (isBase || settings.isOn(gptPluginOption)) {
    spec.plugin = ModelSpec::Plugin::Gpt;
  }
  if (settings.isOn(mambaPluginOption)) {
    if (spec.hasPlugin()) {
      fail("Give either --gpt-plugin{} or --mamba-plugin, not both.",
           isBase ? ", which --base includes," : "");
    }
    spec.plugin = ModelSpec::Plugin::Mamba;
  }
  return spec;
}

Settings settingsOf(const ModelSpec& spec) {
  const ModelSpec usual;
  Settings settings;
  const auto setChanged = [&](const auto& members) {
    for (const auto& [option, value] : members) {
      if (spec.*value != usual.*value) {
        settings.setText(*option, fmt::format("{}", spec.*value));
      }
    }
  };
  setChanged(textMembers);
  setChanged(countMembers);
  setChanged(switchMembers);
  if (spec.hasPlugin()) {
    settings.setText(spec.plugin == ModelSpec::Plugin::Gpt ? gptPluginOption : mambaPluginOption,
                     "true");
  }
  return settings;
}

std::string flagsOf(const ModelSpec& spec) {
  Settings settings = settingsOf(spec);
  if (spec.plugin == ModelSpec::Plugin::Gpt && spec.packed && spec.kvCache == "paged") {
    for (const Option* included : {&gptPluginOption, &packedOption, &kvCacheOption}) {
      settings.unset(*included);
    }
    settings.setText(baseOption, "true");
  }
  // Without any flag the command would scan.
  if (settings.given().empty()) {
    settings.setText(modelOption, spec.model);
  }

  std::vector<std::string> words;
  for (const Option* option : specOptions()) {
    if (settings.has(*option)) {
      words.push_back(option->flag());
      if (option->type != OptionType::Switch) {
        words.push_back(shellQuoted(settings.text(*option)));
      }
    }
  }
  return fmt::format("{}", fmt::join(words, " "));
}

std::vector<Preset> presetsFor(const std::string& model) {
  const ModelSpec base = specOf(Settings().setText(baseOption, "true").setText(modelOption, model));
  const auto with = [&base](auto member, auto value) {
    ModelSpec changed = base;
    changed.*member = value;
    return changed;
  };
  return {{"Base", base},
          {"Gather logits", with(&ModelSpec::gatherLogits, true)},
          {"LoRA", with(&ModelSpec::lora, true)},
          {"Draft tokens", with(&ModelSpec::specDecoding, "draft-tokens")},
          {"Beam width 2", with(&ModelSpec::beam, 2)},
          {"FMHA in fp32", with(&ModelSpec::fmhaFp32Acc, true)}};
}

std::vector<SpecKey> engineKeysOf(const ModelSpec& spec) {
  return commonKeysAnd(spec, {{"max_input_len", spec.maxInputLen},
                              {"spec_decoding", spec.specDecoding},
                              {"lora", spec.lora},
                              {"multiple_profiles", spec.multipleProfiles}});
}

std::vector<SpecKey> resultsKeysOf(const ModelSpec& spec) {
  return commonKeysAnd(spec, {{"long_input", spec.hasLongInput()},
                              {"max_output_len", spec.maxOutputLen},
                              {"fmha_fp32_acc", spec.fmhaFp32Acc}});
}

ModelSpec withResultsOf(ModelSpec engine, const ModelSpec& results) {
  engine.beam = results.beam;
  engine.inputFile = results.inputFile;
  engine.maxOutputLen = results.maxOutputLen;
  engine.fmhaFp32Acc = results.fmhaFp32Acc;
  return engine;
}

}  // namespace batchscope::trtllm
