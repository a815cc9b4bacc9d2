#include "engine/trtllm/names.h"

#include <algorithm>

#include <fmt/format.h>

#include "engine/core/names.h"
#include "engine/core/text.h"

namespace batchscope::trtllm {
namespace {

constexpr std::string_view npyExtension = ".npy";
constexpr std::string_view resultsOpening = "output_tokens";
constexpr std::string_view beamOpening = "beam_search_";

struct ContentNames {
  std::string_view key;
  std::string_view suffix;
};

constexpr std::array<ContentNames, 5> contentNames{{{"tokens", ""},
                                                    {"context_logits", "_logits_context"},
                                                    {"generation_logits", "_logits_generation"},
                                                    {"log_probs", "_log_probs"},
                                                    {"cum_log_probs", "_cum_log_probs"}}};

const ContentNames& namesOf(Content content) {
  return contentNames.at(static_cast<size_t>(content));
}

/// Most values of a choice stand in a name as they are.
std::string_view wordOf(std::string_view choice) {
  if (choice == "disabled") {
    return "no-cache";
  }
  return choice == "lookahead" ? "la-decoding" : choice;
}

/// Puts a name together. It has the same methods as WordReader, so that one function both writes a
/// name and reads it.
class WordWriter {
 public:
  explicit WordWriter(char separator) : separator_(separator) {}

  void always(std::string_view word) {
    name_ += name_.empty() ? "" : std::string(1, separator_);
    name_ += word;
  }

  void ifOn(std::string_view word, bool isOn) {
    if (isOn) {
      always(word);
    }
  }

  void choice(const Option& /*option*/, const std::string& value) {
    ifOn(wordOf(value), value != "none");
  }

  void ifAboveZero(std::string_view opening, int64_t number) {
    ifOn(fmt::format("{}{}", opening, number), number > 0);
  }

  void plugin(ModelSpec::Plugin kind) { ifOn("plugin", kind != ModelSpec::Plugin::None); }

  void longInput(const std::string& file) { ifOn("long", file == longInputFile); }

  const std::string& name() const { return name_; }

 private:
  char separator_;
  std::string name_;
};

/// Reads a name. It consumes each expected word that comes next, and skips those that are absent.
/// The caller checks the name by writing it again from the spec that was read.
class WordReader {
 public:
  WordReader(std::string_view name, char separator) : rest_(name), separator_(separator) {}

  bool always(std::string_view word) {
    const bool isNext = rest_.starts_with(word) &&
                        (rest_.size() == word.size() || rest_[word.size()] == separator_);
    if (isNext) {
      rest_.remove_prefix(std::min(word.size() + 1, rest_.size()));
    }
    return isNext;
  }

  void ifOn(std::string_view word, bool& isOn) { isOn = always(word); }

  void choice(const Option& option, std::string& value) {
    for (const std::string_view candidate : option.choices) {
      if (always(wordOf(candidate))) {
        value = candidate;
        return;
      }
    }
  }

  void ifAboveZero(std::string_view opening, int64_t& number) {
    const std::string_view word = rest_.substr(0, rest_.find(separator_));
    const int64_t read =
        word.starts_with(opening) ? parseInteger(word.substr(opening.size())).value_or(0) : 0;
    if (read > 0 && read <= options::largestSize && always(word)) {
      number = read;
    }
  }

  void plugin(ModelSpec::Plugin& kind) {
    kind = always("plugin") ? ModelSpec::Plugin::Gpt : ModelSpec::Plugin::None;
  }

  void longInput(std::string& file) { file = always("long") ? longInputFile : usualInputFile; }

 private:
  std::string_view rest_;
  char separator_;
};

enum class Era : uint8_t { Present, BeforeCp };

template <class Words, class Spec>
void spellRanks(Words& words, Spec& spec, Era era) {
  words.ifAboveZero("tp", spec.tp);
  words.ifAboveZero("pp", spec.pp);
  if (era == Era::Present) {
    words.ifAboveZero("cp", spec.cp);
  }
}

template <class Words, class Spec>
void spellModelPath(Words& words, Spec& spec) {
  words.choice(dtypeOption, spec.dtype);
  words.plugin(spec.plugin);
  if (!spec.hasPlugin()) {
    words.always("default");
  }
  words.ifOn("packed", spec.packed);
  words.choice(kvCacheOption, spec.kvCache);
  words.ifAboveZero("in", spec.maxInputLen);
  words.choice(specDecodingOption, spec.specDecoding);
  words.ifOn("lora", spec.lora);
  words.ifOn("sq", spec.smoothQuant);
  words.ifOn("nprofiles", spec.multipleProfiles);
  words.ifOn("gather", spec.gatherLogits);
}

template <class Words, class Spec>
void spellResults(Words& words, Spec& spec, Era era) {
  words.always(resultsOpening);
  words.longInput(spec.inputFile);
  words.ifAboveZero("out", spec.maxOutputLen);
  words.choice(dtypeOption, spec.dtype);
  words.plugin(spec.plugin);
  words.ifOn("packed", spec.packed);
  words.choice(kvCacheOption, spec.kvCache);
  words.ifOn("sq", spec.smoothQuant);
  words.ifOn("gather", spec.gatherLogits);
  spellRanks(words, spec, era);
  words.ifOn("fmhafp32acc", spec.fmhaFp32Acc);
}

std::string parallelDirIn(Era era, const ModelSpec& spec) {
  WordWriter words('-');
  spellRanks(words, spec, era);
  words.always("gpu");
  return words.name();
}

std::string resultsFileIn(Era era, const ModelSpec& spec) {
  WordWriter words('_');
  spellResults(words, spec, era);
  return words.name() + std::string(npyExtension);
}

}  // namespace

std::string_view keyOf(Content content) {
  return namesOf(content).key;
}

std::string modelPathOf(const ModelSpec& spec) {
  WordWriter words('_');
  spellModelPath(words, spec);
  return words.name();
}

std::string parallelDirOf(const ModelSpec& spec) {
  return parallelDirIn(Era::Present, spec);
}

std::string resultsFileOf(const ModelSpec& spec) {
  return resultsFileIn(Era::Present, spec);
}

std::string resultsFolderOf(int64_t beam) {
  return beam == 1 ? "sampling" : fmt::format("{}{}", beamOpening, beam);
}

std::string sidecarOf(std::string_view results, Content content) {
  results.remove_suffix(results.ends_with(npyExtension) ? npyExtension.size() : 0);
  return fmt::format("{}{}{}", results, namesOf(content).suffix, npyExtension);
}

std::string tokensFileOf(std::string_view sidecar, Content content) {
  sidecar.remove_suffix(namesOf(content).suffix.size() + npyExtension.size());
  return sidecarOf(sidecar, Content::Tokens);
}

std::string enginePathOf(const ModelSpec& spec) {
  return fmt::format("{}/{}/{}/{}", enginesFolder, spec.model, modelPathOf(spec),
                     parallelDirOf(spec));
}

std::string resultsPathOf(const ModelSpec& spec) {
  return fmt::format("{}/{}/{}/{}", dataFolder, spec.model, resultsFolderOf(spec.beam),
                     resultsFileOf(spec));
}

std::string ownWordsOfResults(const ModelSpec& spec) {
  WordWriter words(' ');
  words.longInput(spec.inputFile);
  words.ifAboveZero("out", spec.maxOutputLen);
  words.ifOn("fmhafp32acc", spec.fmhaFp32Acc);
  return words.name();
}

std::string beamWidthText(int64_t beam) {
  return beam == 1 ? resultsFolderOf(beam) : fmt::format("beam {}", beam);
}

std::optional<ModelSpec> decodeEngineName(std::string_view modelPath,
                                          std::string_view parallelDir) {
  ModelSpec spec;
  WordReader pathWords(modelPath, '_');
  spellModelPath(pathWords, spec);
  WordReader rankWords(parallelDir, '-');
  spellRanks(rankWords, spec, Era::Present);

  const bool ranksFit =
      parallelDir == parallelDirOf(spec) || parallelDir == parallelDirIn(Era::BeforeCp, spec);
  return ranksFit && modelPath == modelPathOf(spec) ? std::optional(spec) : std::nullopt;
}

std::optional<ResultsName> decodeResultsName(std::string_view fileName) {
  ModelSpec spec;
  WordReader words(fileName.substr(0, fileName.rfind(npyExtension)), '_');
  spellResults(words, spec, Era::Present);

  for (const Era era : {Era::Present, Era::BeforeCp}) {
    const std::string tokens = resultsFileIn(era, spec);
    for (size_t index = 0; index < contentNames.size(); ++index) {
      if (const auto content = static_cast<Content>(index);
          fileName == sidecarOf(tokens, content)) {
        return ResultsName{spec, content};
      }
    }
  }
  return std::nullopt;
}

std::optional<int64_t> beamOfFolder(std::string_view folder) {
  if (folder == resultsFolderOf(1)) {
    return 1;
  }
  const std::string_view digits =
      folder.starts_with(beamOpening) ? folder.substr(beamOpening.size()) : "";
  if (!names::isIndex(digits)) {
    return std::nullopt;
  }
  const int64_t beam = parseInteger(digits).value_or(0);
  return beam <= options::largestSize ? beam : 0;
}

}  // namespace batchscope::trtllm
