#include "engine/packing/check_summary.h"

#include <fmt/core.h>

#include "engine/core/json_writer.h"
#include "engine/core/text.h"

namespace batchscope::packing {

std::string CheckSummary::headline() const {
  if (!hasFigures()) {
    const std::string table = fmt::format("{} of {}", counted(rows, "row"), counted(width, "slot"));
    return shard.count > 1 ? fmt::format("{} · one of {} CP shards", table, shard.count) : table;
  }
  const std::string trained = supervised ? fmt::format(" · {} trained", grouped(*supervised)) : "";
  const std::string padding =
      knowsPadding ? percentage(slotCount() - tokens, slotCount()) + " padding" : "padding unknown";
  return fmt::format("{} · {}{} · {}", counted(sequences, "sequence"), counted(tokens, "token"),
                     trained, padding);
}

std::string CheckSummary::labelsText() const {
  using Kind = intake::LabelReading::Kind;
  switch (labels.kind) {
    case Kind::Absent:
      return "none";
    case Kind::NotAligned:
      return "not aligned with the ids";
    case Kind::Misfit:
      return "of another shape than the ids";
    case Kind::Unusable:
      return "unusable";
    case Kind::Derived:
      return "derived from " + labels.origin;
    case Kind::Stored:
      break;
  }
  if (!labels.areNextTokens) {
    return fmt::format("not next tokens, since the task is {}", nameOf(task));
  }
  if (labels.isEither && labels.offset == labels.expected) {
    return fmt::format("{}, going by their values, as trainers with these names differ",
                       labels.expectedName());
  }
  const std::string expected =
      fmt::format("expected {}, since {}", labels.expectedName(), labels.because);
  if (!labels.offset) {
    return (labels.areUnrelated ? "at no offset; " : "offset unknown; ") + expected;
  }
  if (labels.offset == labels.expected) {
    return fmt::format("{}, as expected", labels.expectedName());
  }
  return fmt::format("offset {}; {}", *labels.offset, expected);
}

Coverage CheckSummary::coverage() const {
  Coverage coverage;
  const bool judgesLabels =
      labels.exist() && hasFigures() && tokens > 0 && task != intake::Task::Unknown;
  for (const auto& [isJudged, part] :
       {std::pair{judgesLabels, "labels"},
        {judgesChunks, "labels within chunks"},
        {judgesLabels && !dialect->isPacked && knowsPadding, "padding"},
        {dialect->isPacked || shard.count > 1, "boundaries"},
        {chats.has_value(), "turns"},
        {hasPositions && hasFigures(), "positions"}}) {
    if (isJudged) {
      coverage.judged.emplace_back(part);
    }
  }
  if (!judgesLabels && !judgesChunks) {
    coverage.missed = "labels";
    coverage.isAbsent = labels.kind == intake::LabelReading::Kind::Absent;
  } else if (missesChats) {
    coverage.missed = "turns";
  }
  return coverage;
}

void CheckSummary::writeJson(JsonWriter& json) const {
  json.key("dialect").text(dialect->name);
  if (trainer != nullptr) {
    json.key("trainer").text(trainer->name);
  } else {
    json.key("trainer").null();
  }
  json.key("task").text(nameOf(task));
  json.key("expected_labels").text(labels.expectedName());
  if (lastStage >= Stage::Boundaries) {
    json.key("cp_shard").integer(shard.count);
  }
  if (hasFigures()) {
    json.key("sequences").integer(sequences);
    json.key("tokens").integer(tokens);
    json.key("supervised").integerOrNull(supervised);
    json.key("label_offset").integerOrNull(labels.offset);
  }
  if (chats) {
    json.key("chat").beginObject();
    chats->writeJson(json);
    json.endObject();
  }
}

}  // namespace batchscope::packing
