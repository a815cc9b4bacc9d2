#include "engine/samples/trtllm_samples.h"

#include <algorithm>

#include "engine/core/json_writer.h"
#include "engine/formats/numpy/npy_header.h"
#include "engine/samples/vocabulary.h"
#include "engine/trtllm/rules/engines.h"

namespace batchscope::samples {
namespace {

using trtllm::Content;
using trtllm::ModelSpec;

constexpr std::string_view resourcesFolder = "cpp/tests/resources";
constexpr int64_t promptCount = 6;
constexpr int64_t newTokens = 14;

template <class T>
std::string npyOf(DType dtype, const Shape& shape, const std::vector<T>& values) {
  return formats::npyHeaderOf(dtype, shape) +
         std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
}

std::string npyOfRows(const std::vector<Ids>& rows, int64_t width, int64_t filler) {
  std::vector<int32_t> values(rows.size() * width, static_cast<int32_t>(filler));
  for (size_t row = 0; row < rows.size(); ++row) {
    std::ranges::transform(rows[row], &values[row * width],
                           [](int64_t id) { return static_cast<int32_t>(id); });
  }
  return npyOf(DType::Int32, {std::ssize(rows), width}, values);
}

std::string configOf(const ModelSpec& spec) {
  JsonWriter json;
  json.key("pretrained_config").beginObject();
  json.key("dtype").text(spec.dtype == "fp32" ? "float32" : "float16");
  json.key("mapping").beginObject();
  json.key("tp_size").integer(spec.tp);
  json.key("pp_size").integer(spec.pp);
  json.endObject();
  json.endObject();

  json.key("build_config").beginObject();
  json.key("kv_cache_type").text(spec.kvCache);
  json.key("gather_context_logits").boolean(spec.gatherLogits);
  json.key("plugin_config").beginObject();
  json.key("gpt_attention_plugin").boolean(spec.hasPlugin());
  json.key("remove_input_padding").boolean(spec.packed);
  json.key("lora_plugin").boolean(spec.lora);
  json.endObject();
  json.endObject();
  return json.finish() + "\n";
}

/// The files of one model.
class ModelWriter {
 public:
  ModelWriter(Files& files, std::string_view promptsFile, int64_t endId)
      : files_(files), endId_(endId) {
    Dice dice(endId);
    while (std::ssize(prompts_) < promptCount) {
      Ids prompt = anySentences(dice, prompts_.size() % 3 == 0 ? 14 : 1);
      const auto cut = prompt.end() - dice.between(2, 4);
      continuations_.emplace_back(cut, prompt.end());
      prompt.erase(cut, prompt.end());
      longest_ = std::max(longest_, std::ssize(prompt));
      prompts_.push_back(std::move(prompt));
    }
    file(fmt::format("data/{}", promptsFile)) = npyOfRows(prompts_, longest_, endId);
  }

  std::string& file(std::string_view path) {
    return files_[trtllm::joinedPath(resourcesFolder, path)];
  }

  /// Adds an engine in the folder of `spec`, whose config says that it was built as `built`.
  void addEngine(const ModelSpec& spec, const ModelSpec& built, int64_t ranks) {
    const std::string folder = trtllm::enginePathOf(spec);
    file(trtllm::joinedPath(folder, trtllm::configFileName)) = configOf(built);
    for (int64_t rank = 0; rank < ranks; ++rank) {
      file(fmt::format("{}/rank{}.engine", folder, rank)) = "This stands in for an engine.\n";
    }
  }

  void addEngine(const ModelSpec& spec) { addEngine(spec, spec, spec.tp * spec.pp); }

  /// Each row is a prompt and one of its beams.
  std::vector<Ids> rowsOf(int64_t beam) const {
    std::vector<Ids> rows;
    for (int64_t prompt = 0; prompt < promptCount; ++prompt) {
      Dice dice(prompt + 1);
      for (int64_t number = 0; number < beam; ++number) {
        Ids row = prompts_[prompt];
        std::ranges::copy(anyBeam(dice, continuations_[prompt], number), std::back_inserter(row));
        rows.push_back(std::move(row));
      }
    }
    return rows;
  }

  void addResults(const ModelSpec& spec, const std::vector<Ids>& rows) {
    file(trtllm::resultsPathOf(spec)) = npyOfRows(rows, longest_ + newTokens, endId_);
  }

  void addResults(const ModelSpec& spec) { addResults(spec, rowsOf(spec.beam)); }

  void addLogProbs(const ModelSpec& spec) {
    const std::vector<Ids> rows = rowsOf(spec.beam);
    std::vector<float> steps(rows.size() * newTokens);
    std::vector<float> sums(rows.size());
    for (int64_t row = 0; row < std::ssize(rows); ++row) {
      const int64_t length = std::ssize(prompts_[row / spec.beam]);
      // Seeded by the tokens so far, beams agree for as long as their tokens do.
      uint64_t seed = row / spec.beam;
      for (int64_t step = 0; step < std::min(newTokens, std::ssize(rows[row]) - length + 1);
           ++step) {
        seed = seed * 31 + (length + step < std::ssize(rows[row]) ? rows[row][length + step] : 0);
        const double surprise = Dice(seed).uniform();
        steps[row * newTokens + step] =
            static_cast<float>(-0.02 - 2.5 * surprise * surprise * surprise);
        sums[row] += steps[row * newTokens + step];
      }
    }
    const std::string path = trtllm::resultsPathOf(spec);
    file(sidecarOf(path, Content::LogProbs)) =
        npyOf(DType::Float32, {promptCount, spec.beam, newTokens}, steps);
    file(sidecarOf(path, Content::CumLogProbs)) =
        npyOf(DType::Float32, {promptCount, spec.beam}, sums);
  }

 private:
  /// Returns a beam that finishes the prompt's sentence, and then may go on with another.
  static Ids anyBeam(Dice& dice, Ids beam, int64_t number) {
    if (number % 2 == 1 || dice.between(0, 2) > 0) {
      std::ranges::copy(anySentences(dice, 1), std::back_inserter(beam));
    }
    beam.resize(std::min<size_t>(beam.size(), newTokens));
    return beam;
  }

  Files& files_;
  int64_t endId_;
  int64_t longest_ = 0;
  std::vector<Ids> prompts_;
  std::vector<Ids> continuations_;
};

void addSoundSpecs(ModelWriter& gpt) {
  for (const trtllm::Preset& preset : trtllm::presetsFor("gpt2")) {
    gpt.addEngine(preset.spec);
    gpt.addResults(preset.spec);
    if (!preset.spec.gatherLogits && !preset.spec.fmhaFp32Acc) {
      gpt.addLogProbs(preset.spec);
    }
  }
  ModelSpec wide = trtllm::presetsFor("gpt2").front().spec;
  wide.beam = 4;
  gpt.addResults(wide);

  const ModelSpec plain{.dtype = "fp32"};
  gpt.addEngine(plain);
  gpt.addResults(plain);
}

void addFaults(ModelWriter& gpt) {
  const ModelSpec base = trtllm::presetsFor("gpt2").front().spec;
  ModelSpec split = base;
  split.tp = 2;
  split.pp = 2;
  gpt.addEngine(split, split, 3);
  gpt.addResults(split);

  ModelSpec stale = base;
  stale.kvCache = "disabled";
  gpt.addEngine(stale, base, 1);
  std::vector<Ids> rows = gpt.rowsOf(1);
  std::swap(rows[1], rows[2]);
  gpt.addResults(stale, rows);

  gpt.file("data/gpt2/sampling/output_tokens_fp16_plugin.npy") =
      gpt.file(trtllm::resultsPathOf(base));
}

}  // namespace

Files resourceTree() {
  Files files;
  ModelWriter gpt(files, trtllm::usualInputFile, endOfText);
  addSoundSpecs(gpt);
  addFaults(gpt);

  ModelWriter vicuna(files, "input_vicuna.npy", turnEnd);
  ModelSpec medusa = trtllm::presetsFor("vicuna-7b-medusa").front().spec;
  medusa.specDecoding = "medusa";
  medusa.inputFile = trtllm::longInputFile;
  medusa.maxOutputLen = newTokens;
  vicuna.addEngine(medusa);
  vicuna.addResults(medusa);
  return files;
}

}  // namespace batchscope::samples
