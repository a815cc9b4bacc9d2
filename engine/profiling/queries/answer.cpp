#include "engine/profiling/queries/answer.h"

#include <array>
#include <cmath>

#include <fmt/core.h>

#include "engine/core/json_writer.h"
#include "engine/core/text.h"
#include "engine/profiling/declarations.h"
#include "engine/profiling/profile.h"

namespace batchscope::profiling {
namespace {

std::string sampleText(const Sample& sample) {
  return fmt::format("row {} ({} at {})", sample.row, timeText(sample.y), numberText(sample.x));
}

void writeEnds(JsonWriter& json, std::string_view key, const Answer& answer) {
  writeX(json.key("x"), answer.x);
  json.key(key).beginArray();
  writeX(json, answer.sources.front().x);
  writeX(json, answer.sources.back().x);
  json.endArray();
}

void writeLookUp(JsonWriter& json, const Answer& answer, bool isPart) {
  json.beginObject();
  json.key("source").text(nameOf(answer.basis));
  if (answer.basis == Basis::Miss) {
    json.key("latency_us").null();
  } else {
    json.key("latency_us").number(answer.microseconds);
  }
  json.key("confidence").number(answer.confidence);
  if (answer.miss == Miss::None && !answer.isFree) {
    writeRange(json, answer.range);
  }
  if (!answer.warning.empty()) {
    json.key("warning").text(answer.warning);
  }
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
      writeLookUp(json, part, true);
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
  if (!answer.withBadRows.empty()) {
    int64_t count = 0;
    for (const Table* table : answer.withBadRows) {
      count += std::ssize(table->badRows);
    }
    json.key("bad_rows").integer(count);
  }
  json.key("message").text(answer.story());
  json.endObject();
}

}  // namespace

std::string Answer::story() const {
  std::string text = originText();
  for (const Table* table : withBadRows) {
    const auto& [row, reason] = table->badRows.front();
    text += fmt::format(
        " {} passed over; in {}row {}, {}.",
        countedWith(std::ssize(table->badRows), "bad row", fmt::format("of {} was", table->name),
                    fmt::format("of {} were", table->name)),
        table->badRows.size() > 1 ? "the first, " : "", row, reason);
  }
  return text;
}

std::string Answer::rangeStory() const {
  if (basis != Basis::Interpolated) {
    return {};
  }
  const double change = range.best / microseconds - 1;
  const std::string best =
      std::abs(change) < 5e-4
          ? ""
          : fmt::format("By auto it would be {} ({:+.1f}%). ", timeText(range.best), 100 * change);
  return best + (range.hasEnds()
                     ? fmt::format("The 90% range is {}.", rangeText(range.low, range.high))
                     : "There is no range, since that takes a curve of three points.");
}

std::string Answer::originText() const {
  if (!set || basis == Basis::Miss) {
    return remark;
  }
  const Sample& left = sources.front();
  const Sample& right = sources.back();
  if (left == right) {
    return fmt::format("It falls on {} of {}.{}", sampleText(left), kernel, remark);
  }
  return fmt::format("{} lies between {} and {} of {}. The method is {}{}.{}", numberText(x),
                     sampleText(left), sampleText(right), kernel, nameOf(method),
                     isMethodChosen ? ", which auto chose" : "", remark);
}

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

void writeAnswer(JsonWriter& json, const Answer& answer) {
  writeLookUp(json, answer, false);
}

void writeTimeOrNull(JsonWriter& json, double microseconds) {
  if (microseconds > 0) {
    json.number(microseconds);
  } else {
    json.null();
  }
}

void writeRange(JsonWriter& json, const TimeRange& range) {
  writeTimeOrNull(json.key("best_us"), range.best);
  writeTimeOrNull(json.key("low_us"), range.low);
  writeTimeOrNull(json.key("high_us"), range.high);
}

void writeX(JsonWriter& json, double x) {
  if (x == std::floor(x) && std::abs(x) < 0x1p62) {
    json.integer(static_cast<int64_t>(x));
  } else {
    json.number(x);
  }
}

}  // namespace batchscope::profiling
