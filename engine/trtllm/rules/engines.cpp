#include "engine/trtllm/rules/engines.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "engine/core/names.h"
#include "engine/core/text.h"
#include "engine/formats/readers.h"
#include "engine/formats/text/json_reader.h"
#include "engine/formats/text/text_encoding.h"
#include "engine/trtllm/rules/families.h"

namespace batchscope::trtllm {

namespace rules {

constexpr Rule engineIncomplete{
    .id = "trtllm.engine-incomplete",
    .severity = Severity::Error,
    .when =
        "An engine's folder lacks config.json, or the file of one of its ranks is missing or "
        "empty.",
    .why = "The rank that finds no file stops, and the others may wait for it for ever.",
    .advice = "Delete the folder and build the engine again.",
};

constexpr Rule engineConfig{
    .id = "trtllm.engine-config",
    .severity = Severity::Error,
    .when = "An engine's config.json contradicts the name of its folder.",
    .why = "The test runs another engine than it means to, against results made for the name.",
    .advice = "Delete the folder and build the engine again, or move it to the name that fits.",
};

}  // namespace rules

namespace {

using formats::Value;

std::string rankFileOf(int64_t rank) {
  return fmt::format("rank{}.engine", rank);
}

/// Returns the number of ranks of a spec, capped at a number that leaves room to count config.json
/// too.
int64_t rankCountOf(const ModelSpec& spec) {
  constexpr int64_t most = INT64_MAX - 1;
  int64_t ranks = 0;
  return __builtin_mul_overflow(spec.tp * spec.pp, spec.cp, &ranks) ? most : std::min(ranks, most);
}

/// Returns whether a path may hold an engine. A build that was killed, or that ran out of disk,
/// leaves an empty file. What is barred to us is taken on trust.
bool mayHoldEngine(const ResourceTree& tree, const std::string& path) {
  const ResourceTree::Kind kind = tree.kindOf(path);
  std::error_code ignored;
  return kind == ResourceTree::Kind::Barred ||
         (kind == ResourceTree::Kind::File &&
          std::filesystem::file_size(tree.placeOnDisk(path), ignored) != 0);
}

std::string_view lackOfEngineAt(const ResourceTree& tree, const std::string& path) {
  const ResourceTree::Kind kind = tree.kindOf(path);
  if (kind == ResourceTree::Kind::Folder) {
    return "a folder";
  }
  return kind == ResourceTree::Kind::Special ? "a pipe or a device" : "absent";
}

/// Returns the ranks that have an engine file. A name can ask for billions of ranks, so this goes
/// through the files and not the ranks.
std::set<int64_t> ranksWithFiles(const ResourceTree& tree, const std::string& folder,
                                 int64_t ranks) {
  std::set<int64_t> present;
  for (const std::string& name : tree.namesIn(folder)) {
    const std::vector<std::string_view> digits = splitAtAny(name, "rank.engine");
    const int64_t rank = digits.size() == 1 ? parseInteger(digits[0]).value_or(-1) : -1;
    if (rank >= 0 && rank < ranks && name == rankFileOf(rank) &&
        mayHoldEngine(tree, joinedPath(folder, name))) {
      present.insert(rank);
    }
  }
  return present;
}

void checkFiles(Inspection& inspection, const EngineEntry& engine) {
  const ResourceTree& tree = inspection.tree();
  const int64_t ranks = rankCountOf(engine.spec);
  const std::set<int64_t> present = ranksWithFiles(tree, engine.path, ranks);
  const std::string config = joinedPath(engine.path, configFileName);
  const bool hasConfig = tree.has(config);
  const int64_t absent = ranks - std::ssize(present) + (hasConfig ? 0 : 1);
  if (absent == 0) {
    return;
  }
  int64_t firstAbsentRank = 0;
  while (present.contains(firstAbsentRank)) {
    ++firstAbsentRank;
  }
  const std::string first =
      hasConfig ? joinedPath(engine.path, rankFileOf(firstAbsentRank)) : config;
  Finding finding(
      rules::engineIncomplete, first,
      fmt::format("{} is {}{}; {} has {}", fileNameOf(first), lackOfEngineAt(tree, first),
                  absent > 1 ? fmt::format(", and {} more", grouped(absent - 1)) : "",
                  fileNameOf(engine.path), counted(ranks, "rank")));
  finding.count = absent;
  inspection.addOnce(std::move(finding));
}

std::string valueTextOf(const Value& value) {
  if (const auto* text = formats::as<std::string>(value)) {
    return fmt::format("\"{}\"", *text);
  }
  return std::visit(
      []<class Held>(const Held& held) -> std::string {
        if constexpr (std::is_arithmetic_v<Held>) {
          return fmt::format("{}", held);
        } else {
          return std::is_pointer_v<Held> ? "a list or an object" : "null";
        }
      },
      value);
}

/// Returns whether a value equals a number as it would in Python, where true is 1 and 2.0 is 2.
bool equalsNumber(const Value& value, int64_t wanted) {
  return std::visit(
      [wanted]<class Held>(const Held& held) {
        if constexpr (std::is_arithmetic_v<Held>) {
          return static_cast<double>(held) == static_cast<double>(wanted);
        } else {
          return false;
        }
      },
      value);
}

bool isSet(const Value& value) {
  const auto* flag = std::get_if<bool>(&value);
  return flag != nullptr ? *flag : !std::holds_alternative<std::monostate>(value);
}

std::string_view textIn(const Value& value) {
  const auto* text = formats::as<std::string>(value);
  return text != nullptr ? std::string_view(*text) : std::string_view();
}

/// Holds the keys of one config.json against a folder's name. An absent key is never a fault.
class ConfigCheck {
 public:
  ConfigCheck(Inspection& inspection, std::string path, const Value& root)
      : inspection_(inspection), path_(std::move(path)), root_(root) {}

  void compareWith(const ModelSpec& spec) {
    compareTypeAndRanks(spec);
    const std::optional<Value> architecture = find("pretrained_config.architecture");
    const bool isMamba =
        architecture && textIn(*architecture).find("Mamba") != std::string_view::npos;
    requireSet("plugin", pluginKey(isMamba ? "mamba_conv1d_plugin" : "gpt_attention_plugin"),
               spec.hasPlugin());
    require("packed", pluginKey("remove_input_padding"), spec.packed ? "true" : "false",
            [&](const Value& value) { return equalsNumber(value, spec.packed ? 1 : 0); });
    if (!isMamba) {
      compareKvCache(spec);
    }
    compareOptionalWords(spec);
  }

 private:
  static std::string pluginKey(std::string_view name) {
    return fmt::format("build_config.plugin_config.{}", name);
  }

  std::optional<Value> find(std::string_view key) const {
    Value holder = root_;
    for (const std::string_view part : splitAtAny(names::parentOf(key), ".")) {
      holder = formats::valueAt(holder, part);
    }
    return formats::valueIfAny(holder, names::lastPart(key));
  }

  template <class Fits>
  void require(std::string_view field, std::string_view key, std::string_view wanted,
               const Fits& fits) {
    if (const std::optional<Value> value = find(key); value && !fits(*value)) {
      Finding finding(rules::engineConfig, path_,
                      fmt::format("{} is {}, and by the folder's name should be {}", key,
                                  valueTextOf(*value), wanted));
      finding.field = field;
      inspection_.addOnce(std::move(finding));
    }
  }

  void requireNumber(std::string_view field, std::string_view key, int64_t wanted) {
    require(field, key, std::to_string(wanted),
            [wanted](const Value& value) { return equalsNumber(value, wanted); });
  }

  void requireSet(std::string_view field, std::string_view key, bool wanted = true) {
    require(field, key, wanted ? "set" : "null",
            [wanted](const Value& value) { return isSet(value) == wanted; });
  }

  void compareTypeAndRanks(const ModelSpec& spec) {
    static const std::map<std::string_view, std::string_view> longNames{
        {"fp32", "float32"}, {"fp16", "float16"}, {"bf16", "bfloat16"}};
    if (const auto name = longNames.find(spec.dtype); name != longNames.end()) {
      require("dtype", "pretrained_config.dtype", name->second,
              [&name](const Value& value) { return textIn(value) == name->second; });
    }
    requireNumber("tp", "pretrained_config.mapping.tp_size", spec.tp);
    requireNumber("pp", "pretrained_config.mapping.pp_size", spec.pp);
    requireNumber("cp", "pretrained_config.mapping.cp_size", spec.cp);
  }

  void compareKvCache(const ModelSpec& spec) {
    constexpr std::string_view typeKey = "build_config.kv_cache_type";
    if (const std::optional<Value> type = find(typeKey);
        type && !std::holds_alternative<std::monostate>(*type)) {
      require("kv_cache", typeKey, spec.kvCache,
              [&spec](const Value& value) { return lowerCase(textIn(value)) == spec.kvCache; });
      return;
    }
    const bool isPaged = spec.kvCache == "paged";
    require("kv_cache", pluginKey("paged_kv_cache"), isPaged ? "true" : "false",
            [isPaged](const Value& value) { return equalsNumber(value, 1) == isPaged; });
  }

  /// Compares the words that a folder's name may leave out. A name without such a word says nothing
  /// about its setting.
  void compareOptionalWords(const ModelSpec& spec) {
    static const std::map<std::string_view, int64_t> modes{{"draft-tokens", 2},
                                                           {"medusa", 4},
                                                           {"lookahead", 8},
                                                           {"explicit-draft-tokens", 16},
                                                           {"eagle", 32}};
    if (spec.maxInputLen > 0) {
      requireNumber("max_input_len", "build_config.max_input_len", spec.maxInputLen);
    }
    if (spec.speculates()) {
      requireNumber("spec_decoding", "build_config.speculative_decoding_mode",
                    modes.at(spec.specDecoding));
    }
    if (spec.lora) {
      requireSet("lora", pluginKey("lora_plugin"));
    }
    if (spec.multipleProfiles) {
      requireSet("multiple_profiles", pluginKey("multiple_profiles"));
    }
    if (spec.gatherLogits) {
      requireSet("gather_logits", "build_config.gather_context_logits");
    }
    if (spec.smoothQuant) {
      require("smooth_quant", "pretrained_config.quantization.quant_algo", "one of W8A8_SQ",
              [](const Value& value) { return textIn(value).starts_with("W8A8_SQ"); });
    }
  }

  Inspection& inspection_;
  std::string path_;
  Value root_;
};

struct Config {
  Value root;
  std::shared_ptr<const void> nodes;
};

Config configIn(const formats::SharedByteSource& input, formats::Reading& reading) {
  requireContent(input);
  reading.budget->spend(input->size());
  const Value root = requireJson(formats::decodeText(input->readString(0, input->size())), reading,
                                 "Build the engine again.");
  if (formats::as<formats::Dict>(root) == nullptr) {
    fail("is JSON, but no object.");
  }
  return {root, reading.tree.keepAlive()};
}

}  // namespace

void checkEngine(Inspection& inspection, const EngineEntry& engine) {
  try {
    checkFiles(inspection, engine);
  } catch (const Error& error) {
    inspection.addUnreadable(engine.path, error.what());
  }
  const std::string path = joinedPath(engine.path, configFileName);
  if (!inspection.tree().has(path)) {
    return;
  }
  if (const std::optional<Config> config = inspection.tryReading(path, configIn)) {
    ConfigCheck(inspection, path, config->root).compareWith(engine.spec);
  }
}

RuleList engineRules() {
  return {&rules::engineIncomplete, &rules::engineConfig};
}

}  // namespace batchscope::trtllm
