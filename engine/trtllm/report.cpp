#include "engine/trtllm/report.h"

#include <array>

#include "engine/core/json_writer.h"
#include "engine/formats/text/sheet.h"
#include "engine/report/json.h"

namespace batchscope::trtllm {
namespace {

void writeTokens(JsonWriter& json, std::string_view key, std::span<const int64_t> ids,
                 const tokenizer::Tokenizer* tokenizer) {
  json.key(key).integers(ids);
  if (tokenizer != nullptr) {
    json.key("text").text(tokenizer->decode(ids, false));
  }
}

void writePrompt(JsonWriter& json, const Resolution& resolution, int64_t prompt,
                 const tokenizer::Tokenizer* tokenizer) {
  const Results* results = resolution.results.get();
  const int64_t beams = results != nullptr ? results->beam : 0;
  json.beginObject();
  json.key("length").integer(resolution.prompts->lengths[prompt]);
  writeTokens(json, "tokens", resolution.prompts->tokensOf(prompt), tokenizer);
  json.key("beams").beginArray();
  for (int64_t row = prompt * beams; row < (prompt + 1) * beams; ++row) {
    const int64_t parting = results->partings[row];
    json.beginObject();
    writeTokens(json, "generated", results->generatedBy(row), tokenizer);
    json.key("ended").boolean(results->hasEnded(row));
    json.key("parts_at").integerOrNull(parting >= 0 ? std::optional(parting) : std::nullopt);
    json.endObject();
  }
  json.endArray();
  json.endObject();
}

}  // namespace

std::string jsonOf(const Resolution& resolution, const tokenizer::Tokenizer* tokenizer) {
  JsonWriter json = JsonWriter::report();
  json.key("mode").text("resolve");
  json.key("model_path").text(modelPathOf(resolution.spec));
  json.key("parallel_dir").text(parallelDirOf(resolution.spec));
  json.key("results_file").text(resultsFileOf(resolution.spec));
  json.key("paths").beginObject();
  for (const ResolvedPath& resolved : resolution.paths) {
    json.key(resolved.key).beginObject();
    json.key("path").text(resolved.path);
    json.key("exists").boolean(resolved.exists);
    json.endObject();
  }
  json.endObject();
  json.key("pad_id").integerOrNull(resolution.facts.padId);
  json.key("end_id").integerOrNull(resolution.facts.endId);

  json.key("prompts").beginArray();
  const int64_t count = resolution.hasUsablePrompts() ? resolution.prompts->count() : 0;
  for (int64_t prompt = 0; prompt < count; ++prompt) {
    writePrompt(json, resolution, prompt, tokenizer);
  }
  json.endArray();
  writeUnchecked(json, resolution.verdicts.unchecked);
  writeFindings(json, resolution.verdicts.findings);
  return json.finish();
}

std::string csvOfBeams(const Resolution& resolution, const tokenizer::Tokenizer* tokenizer) {
  using Line = std::array<std::string, 6>;
  std::string csv;
  formats::appendCsvLine(csv, Line{"prompt", "beam", "step", "id", "text", "log_prob"});
  const Results* results = resolution.results.get();
  for (int64_t row = 0; results != nullptr && row < results->rowCount(); ++row) {
    const int64_t* ids = results->generatedBy(row).data();
    const int64_t steps = results->generated[row] + (results->hasEnded(row) ? 1 : 0);
    for (int64_t step = 0; step < steps; ++step) {
      const std::optional<float> logProb = resolution.logProbs.at(row, step);
      formats::appendCsvLine(
          csv, Line{std::to_string(row / results->beam), std::to_string(row % results->beam),
                    std::to_string(step), std::to_string(ids[step]),
                    tokenizer != nullptr ? tokenizer->display(ids[step]) : "",
                    logProb ? fmt::format("{}", *logProb) : ""});
    }
  }
  return csv;
}

}  // namespace batchscope::trtllm
