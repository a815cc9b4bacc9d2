#include "engine/tokenizer/load.h"

#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>

#include "engine/core/error.h"
#include "engine/core/options.h"
#include "engine/core/text.h"
#include "engine/formats/input.h"
#include "engine/formats/text/json_reader.h"
#include "engine/formats/text/text_encoding.h"
#include "engine/tokenizer/image_facts.h"

namespace batchscope::tokenizer {
namespace {

namespace fs = std::filesystem;
using formats::Value;

constexpr std::string_view tokenizerFileName = "tokenizer.json";
constexpr std::string_view modelPrefix = "models--";

bool pathExists(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

fs::path huggingFaceCache() {
  static constexpr std::array<std::pair<const char*, const char*>, 5> places{
      {{"HF_HUB_CACHE", ""},
       {"HUGGINGFACE_HUB_CACHE", ""},
       {"HF_HOME", "hub"},
       {"XDG_CACHE_HOME", "huggingface/hub"},
       {"HOME", ".cache/huggingface/hub"}}};
  for (const auto& [variable, below] : places) {
    if (const std::string_view folder = environmentValue(variable); !folder.empty()) {
      // No shell has expanded a ~ that comes from a container's or a notebook's environment.
      const bool isInHome = folder == "~" || folder.starts_with("~/");
      const std::string home(isInHome ? environmentValue("HOME") : "");
      return fs::path(home + std::string(folder.substr(isInHome ? 1 : 0))) / below;
    }
  }
  return {};
}

/// Returns the cached snapshot that `main` refers to, or else any that has a tokenizer.
fs::path cachedSnapshotOf(std::string model) {
  if (const size_t slash = model.find('/'); slash != std::string::npos) {
    model.replace(slash, 1, "--");
  }
  const fs::path repository = huggingFaceCache() / (std::string(modelPrefix) + model);
  std::string revision;
  std::ifstream(repository / "refs/main") >> revision;
  fs::path snapshot = repository / "snapshots" / revision;

  std::error_code ignored;
  for (const fs::directory_entry& other :
       fs::directory_iterator(repository / "snapshots", ignored)) {
    snapshot = pathExists(snapshot / tokenizerFileName) ? snapshot : other.path();
  }
  return snapshot;
}

fs::path tokenizerFileOf(const std::string& source) {
  std::error_code ignored;
  if (pathExists(source) && !fs::is_directory(source, ignored)) {
    return source;
  }
  fs::path file =
      (pathExists(source) ? fs::path(source) : cachedSnapshotOf(source)) / tokenizerFileName;
  if (pathExists(file)) {
    return file;
  }
  if (pathExists(source)) {
    throw Error(source, "has no tokenizer.json. Write one with the tokenizer's save_pretrained.");
  }
  throw Error(
      source,
      fmt::format("is neither a file, nor a model with a tokenizer.json in {}. Download it first.",
                  huggingFaceCache().string()));
}

/// JSON files, and the tree that their values live in.
class JsonFiles {
 public:
  explicit JsonFiles(Progress& progress)
      : reading_{progress, std::make_shared<formats::ByteBudget>(int64_t{1} << 30), INT64_MAX} {}

  Value parse(const std::string& text, const formats::JsonBulk* bulk = nullptr) {
    return requireJson(text, reading_, "Download it again.", bulk);
  }

  /// Parses a tokenizer.json. Its vocabulary is kept apart, and its merges are of no use to us.
  Value parseDefinition(const std::string& text, Vocabulary& vocabulary) {
    const formats::JsonBulk bulk{"model", "merges", "vocab",
                                 [&vocabulary](std::optional<std::string_view> piece,
                                               const Value& id) { vocabulary.add(piece, id); }};
    return parse(text, &bulk);
  }

  /// Returns nothing if there is no such file.
  std::optional<std::string> readText(const fs::path& path) {
    if (!pathExists(path)) {
      return std::nullopt;
    }
    return aboutFile(path.string(), [&] {
      std::string bytes = readWholeFile(path, *reading_.budget);
      crc_ = libdeflate_crc32(crc_, bytes.data(), bytes.size());
      paths_.push_back(path.string());
      return formats::decodeText(std::move(bytes));
    });
  }

  /// Parses a JSON file. Returns null if there is no such file.
  Value read(const fs::path& path) {
    const std::optional<std::string> text = readText(path);
    return text ? aboutFile(path.string(), [&] { return parse(*text); }) : Value();
  }

  const std::vector<std::string>& paths() const { return paths_; }

  std::string checksum() const { return fmt::format("{:08x}", crc_); }

 private:
  formats::Reading reading_;
  std::vector<std::string> paths_;
  uint32_t crc_ = 0;
};

/// A special token is stored as its text, or as an object that has it as `content`.
std::optional<int64_t> specialId(const Tokenizer& tokenizer, const Value& config,
                                 std::string_view key) {
  const Value token = formats::valueAt(config, key);
  const auto* text = formats::as<std::string>(token);
  text = text != nullptr ? text : formats::as<std::string>(formats::valueAt(token, "content"));
  return text != nullptr ? tokenizer.idOf(*text) : std::nullopt;
}

/// Returns the ids under a key that holds one id or a list of them.
std::vector<int64_t> idsAt(const Value& config, std::string_view key) {
  const Value value = formats::valueAt(config, key);
  if (const auto* id = std::get_if<int64_t>(&value)) {
    return {*id};
  }
  return formats::sizesIn(value).value_or(Shape());
}

/// Adds the other ids at which generation stops to the tokenizer's EOS. The pad id is left out,
/// since models list it only to be safe.
void addStopIds(const Value& config, const Value& generation, Settings& settings) {
  std::vector<std::string> ids = settings.texts(options::eosId);
  std::vector<int64_t> others = idsAt(generation, "eos_token_id");
  if (ids.empty() && others.empty()) {
    others = idsAt(config, "eos_token_id");
  }
  for (const int64_t id : others) {
    if (ids.empty() || id != settings.integerIfAny(options::padId)) {
      ids.push_back(std::to_string(id));
    }
  }
  if (!ids.empty()) {
    settings.set(options::eosId, ids, Source::Tokenizer);
  }
}

/// WordPiece and BPE name their unknown token, and Unigram gives its id.
std::optional<int64_t> unknownIdOf(const Tokenizer& tokenizer, const Value& model) {
  const std::vector<int64_t> ids = idsAt(model, "unk_id");
  return ids.empty() ? specialId(tokenizer, model, "unk_token") : ids.front();
}

std::string architectureOf(const Value& config) {
  const auto* list = formats::as<formats::List>(formats::valueAt(config, "architectures"));
  const auto* name =
      list != nullptr && !list->empty() ? formats::as<std::string>(list->front()) : nullptr;
  return name != nullptr ? *name : "";
}

/// A config holds its template as a text, or as a list of named ones, which are joined here.
std::string templateIn(const Value& config) {
  std::string text = formats::textAt(config, "chat_template");
  if (const auto* named = formats::as<formats::List>(formats::valueAt(config, "chat_template"))) {
    for (const Value& item : *named) {
      text += formats::textAt(item, "template");
    }
  }
  return text;
}

/// Takes the template from the file that transformers would prefer.
std::string readChatTemplate(const fs::path& folder, std::string ofConfig, JsonFiles& files) {
  if (std::optional<std::string> text = files.readText(folder / "chat_template.jinja")) {
    return std::move(*text);
  }
  std::string ofProcessor = templateIn(files.read(folder / "chat_template.json"));
  return ofProcessor.empty() ? std::move(ofConfig) : std::move(ofProcessor);
}

/// Reads the config of the image processor, which transformers 5 keeps within that of the whole
/// processor.
Value readImageProcessor(const fs::path& folder, JsonFiles& files) {
  const Value nested =
      formats::valueAt(files.read(folder / "processor_config.json"), "image_processor");
  return formats::as<formats::Dict>(nested) != nullptr
             ? nested
             : files.read(folder / "preprocessor_config.json");
}

ModelFiles readModelFiles(const fs::path& folder, const Tokenizer& tokenizer,
                          const Value& definition, JsonFiles& files) {
  Settings settings;
  if (const auto id = unknownIdOf(tokenizer, formats::valueAt(definition, "model"))) {
    settings.set(options::unknownId, *id, Source::Tokenizer);
  }
  std::string chatTemplate;
  for (const char* name : {"special_tokens_map.json", "tokenizer_config.json"}) {
    const Value special = files.read(folder / name);
    chatTemplate += templateIn(special);
    for (const auto& [key, option] : {std::pair{"pad_token", &options::padId},
                                      {"eos_token", &options::eosId},
                                      {"bos_token", &options::bosId}}) {
      if (const std::optional<int64_t> id = specialId(tokenizer, special, key)) {
        settings.set(*option, *id, Source::Tokenizer);
      }
    }
  }

  const std::optional<int64_t> templateBosId = settings.integerIfAny(options::bosId);

  const Value config = files.read(folder / "config.json");
  for (const Value& holder : {formats::valueAt(config, "text_config"), config}) {
    const Value size = formats::valueAt(holder, "vocab_size");
    if (const auto* number = std::get_if<int64_t>(&size); number != nullptr && *number > 0) {
      settings.set(options::vocabSize, *number, Source::Tokenizer);
    }
  }

  const Value generation = files.read(folder / "generation_config.json");
  addStopIds(config, generation, settings);
  // GPT-2 and its like name their special tokens nowhere else.
  for (const auto& [key, option] : {std::pair{"bos_token_id", &options::bosId},
                                    {"decoder_start_token_id", &options::decoderStartId}}) {
    const Value id = formats::valueAt(config, key);
    if (const auto* number = std::get_if<int64_t>(&id);
        number != nullptr && !settings.has(*option)) {
      settings.set(*option, *number, Source::Tokenizer);
    }
  }

  std::vector<std::string> placeholders;
  for (const char* key : {"image_token_id", "video_token_id", "audio_token_id", "image_token_index",
                          "video_token_index", "audio_token_index"}) {
    if (const Value id = formats::valueAt(config, key); std::holds_alternative<int64_t>(id)) {
      placeholders.push_back(std::to_string(std::get<int64_t>(id)));
    }
  }
  if (!placeholders.empty()) {
    settings.set(options::placeholderId, placeholders, Source::Tokenizer);
  }
  return {std::move(settings),
          (folder / "config.json").string(),
          formats::textAt(config, "model_type"),
          architectureOf(config),
          formats::valueAt(config, "is_encoder_decoder") == Value(true),
          readChatTemplate(folder, std::move(chatTemplate), files),
          templateBosId,
          idsAt(generation, "eos_token_id"),
          imageFactsOf(config, readImageProcessor(folder, files))};
}

}  // namespace

SharedTokenizer loadTokenizer(const std::string& source, Progress& progress) {
  const fs::path file = tokenizerFileOf(source);
  JsonFiles files(progress);
  Value definition;
  Tokenizer tokenizer = aboutFile(file.string(), [&] {
    Vocabulary vocabulary;
    definition = files.parseDefinition(files.readText(file).value_or(""), vocabulary);
    return Tokenizer(definition, std::move(vocabulary));
  });
  ModelFiles model = readModelFiles(file.parent_path(), tokenizer, definition, files);
  return std::make_shared<const LoadedTokenizer>(LoadedTokenizer{
      source, std::move(tokenizer), std::move(model), files.paths(), files.checksum()});
}

SharedTokenizer tokenizerFromText(const std::string& name, const std::string& json,
                                  Progress& progress) {
  JsonFiles files(progress);
  Vocabulary vocabulary;
  const Value definition = files.parseDefinition(json, vocabulary);
  return std::make_shared<const LoadedTokenizer>(
      LoadedTokenizer{name, Tokenizer(definition, std::move(vocabulary))});
}

TokenText tokenTextOf(SharedTokenizer loaded) {
  return [loaded = std::move(loaded)](int64_t id) -> std::optional<std::string> {
    if (!loaded || !loaded->tokenizer.pieceOf(id)) {
      return std::nullopt;
    }
    return loaded->tokenizer.display(id);
  };
}

std::vector<std::string> cachedModels() {
  std::vector<std::string> models;
  std::error_code error;
  for (fs::directory_iterator entry(huggingFaceCache(), error);
       !error && entry != fs::directory_iterator(); entry.increment(error)) {
    const std::string folder = entry->path().filename().string();
    std::string model = folder.starts_with(modelPrefix) ? folder.substr(modelPrefix.size()) : "";
    if (const size_t dashes = model.find("--"); dashes != std::string::npos) {
      model.replace(dashes, 2, "/");
    }
    if (!model.empty() && pathExists(cachedSnapshotOf(model) / tokenizerFileName)) {
      models.push_back(std::move(model));
    }
  }
  std::ranges::sort(models);
  return models;
}

bool looksLikeTokenizer(const std::string& path) {
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) {
    return pathExists(fs::path(path) / tokenizerFileName);
  }
  const std::string head = formats::headOfFile(path, 1024);
  return fs::path(path).filename() == tokenizerFileName ||
         (head.starts_with('{') && head.find("\"added_tokens\"") != std::string::npos);
}

}  // namespace batchscope::tokenizer
