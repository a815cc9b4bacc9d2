#include "engine/profiling/answer.h"

#include <array>
#include <cmath>

#include "engine/core/json_writer.h"
#include "engine/profiling/declarations.h"

namespace batchscope::profiling {
namespace {

void writeEnds(JsonWriter& json, std::string_view key, const Answer& answer) {
  writeX(json.key("x"), answer.x);
  json.key(key).beginArray();
  writeX(json, answer.sources.front().x);
  writeX(json, answer.sources.back().x);
  json.endArray();
}

void writeAnswer(JsonWriter& json, const Answer& answer, bool isPart) {
  json.beginObject();
  json.key("source").text(nameOf(answer.basis));
  if (answer.basis == Basis::Miss) {
    json.key("latency_us").null();
  } else {
    json.key("latency_us").number(answer.microseconds);
  }
  json.key("confidence").number(answer.confidence);
  if (answer.miss != Miss::None) {
    json.key("reason").text(nameOf(answer.miss));
  }
  if (answer.isFree) {
    json.key("zero_cost").boolean(true);
  }
  if (answer.asked && (isPart || answer.basis != Basis::Miss)) {
    json.key("kernel").text(answer.kernel);
  }

  if (!answer.parts.empty()) {
    json.key("parts").beginArray();
    for (const Answer& part : answer.parts) {
      writeAnswer(json, part, true);
    }
    json.endArray();
  } else if (answer.miss == Miss::OutOfRange) {
    writeEnds(json, "range", answer);
  } else if (answer.basis == Basis::Interpolated) {
    json.key("method").text(nameOf(answer.method));
    writeEnds(json, "bracket", answer);
    json.key("rows").integers(std::array{answer.sources.front().row, answer.sources.back().row});
  } else if (!answer.sources.empty()) {
    json.key("row").integer(answer.sources.front().row);
    json.key("padded").boolean(answer.isPadded);
  }
  json.key("message").text(answer.story);
  json.endObject();
}

}  // namespace

std::string_view nameOf(Basis basis) {
  static constexpr std::array<std::string_view, 4> names{"MEASURED", "INTERPOLATED", "PARTIAL",
                                                         "MISS"};
  return names.at(static_cast<size_t>(basis));
}

std::string_view nameOf(Miss miss) {
  static constexpr std::array<std::string_view, 15> names{"",
                                                          "unmapped",
                                                          "bad_mapping",
                                                          "unsupported_mode",
                                                          "invalid_query",
                                                          "dtype_unmapped",
                                                          "csv_not_found",
                                                          "lfs_pointer",
                                                          "bad_table",
                                                          "csv_format_raw",
                                                          "ep_size_not_configured",
                                                          "ambiguous_tier",
                                                          "shape_mismatch",
                                                          "out_of_range",
                                                          "sub_kernel_miss"};
  return names.at(static_cast<size_t>(miss));
}

std::string answersJson(const std::vector<Answer>& answers) {
  JsonWriter json = JsonWriter::report();
  json.key("results").beginArray();
  for (const Answer& answer : answers) {
    writeAnswer(json, answer, false);
  }
  json.endArray();
  return json.finish();
}

void writeX(JsonWriter& json, double x) {
  if (x == std::floor(x) && std::abs(x) < 0x1p62) {
    json.integer(static_cast<int64_t>(x));
  } else {
    json.number(x);
  }
}

}  // namespace batchscope::profiling
