#include "engine/dataset/summary.h"

#include <cmath>

#include <fmt/format.h>

#include "engine/core/json_writer.h"
#include "engine/core/text.h"

namespace batchscope::dataset {

void Summary::addSample(int64_t length, int64_t trainedTokens) {
  ++samples;
  tokens += length;
  ++samplesOfLength[length];
  ++samplesOfShare.at(binOfShare(trainedTokens, length));
  if (trained) {
    *trained += trainedTokens;
  }
}

void Summary::add(const Summary& other) {
  format = format.empty() ? other.format : format;
  files += other.files;
  rows += other.rows;
  samples += other.samples;
  tokens += other.tokens;
  if (other.trained) {
    trained = trained.value_or(0) + *other.trained;
  }
  for (const auto& [length, count] : other.samplesOfLength) {
    samplesOfLength[length] += count;
  }
  std::ranges::transform(samplesOfShare, other.samplesOfShare, samplesOfShare.begin(), std::plus());
}

int64_t Summary::lengthAt(double share) const {
  const auto wanted = static_cast<int64_t>(std::ceil(share * static_cast<double>(samples) - 1e-9));
  int64_t seen = 0;
  for (const auto& [length, count] : samplesOfLength) {
    seen += count;
    if (seen >= wanted) {
      return length;
    }
  }
  return 0;
}

std::string Summary::headline() const {
  return fmt::format("{}{} · {}{}", counted(rows, "row"),
                     samples > rows ? " · " + counted(samples, "sample") : "",
                     counted(tokens, "token"),
                     trained ? fmt::format(" · {} trained", percentage(*trained, tokens)) : "");
}

std::string Summary::lengthsText() const {
  if (samplesOfLength.size() <= 1) {
    return samples == 0 ? "none" : "all " + grouped(lengthAt(1));
  }
  return fmt::format("{} to {}; median {}, 90% up to {}, 99% up to {}", grouped(lengthAt(0)),
                     grouped(lengthAt(1)), grouped(lengthAt(0.5)), grouped(lengthAt(0.9)),
                     grouped(lengthAt(0.99)));
}

void Summary::writeJson(JsonWriter& json) const {
  json.key("format").text(format);
  json.key("files").integer(files);
  json.key("rows").integer(rows);
  json.key("samples").integer(samples);
  json.key("tokens").integer(tokens);
  json.key("trained").integerOrNull(trained);
  json.key("lengths").beginObject();
  for (const auto& [key, share] : {std::pair{"min", 0.0},
                                   {"p1", 0.01},
                                   {"p10", 0.1},
                                   {"p25", 0.25},
                                   {"p50", 0.5},
                                   {"p75", 0.75},
                                   {"p90", 0.9},
                                   {"p99", 0.99},
                                   {"max", 1.0}}) {
    json.key(key).integerOrNull(samples > 0 ? std::optional(lengthAt(share)) : std::nullopt);
  }
  json.endObject();
}

AreaResult Summary::toResult() const {
  AreaResult result{.headline = headline(),
                    .kind = format,
                    .facts = {{"dataset", fmt::format("{}, {}", format, counted(files, "file"))},
                              {"lengths", lengthsText()}},
                    .figures = {.rows = rows},
                    .coverage = {.isOfDataset = true}};
  result.keep("dataset", *this);
  return result;
}

}  // namespace batchscope::dataset
