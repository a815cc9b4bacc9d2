#include "engine/report/json.h"

#include "engine/report/report.h"

namespace batchscope {
namespace {

void writeSettings(JsonWriter& json, const Settings& settings) {
  json.key("settings").beginObject();
  for (const Option* option : options::storedInDumps()) {
    const Setting* setting = settings.find(*option);
    if (setting == nullptr) {
      continue;
    }
    json.key(option->name).beginObject();
    if (option->leadsWithMainValue) {
      json.key("value").integerOrNull(settings.integerIfAny(*option));
      json.key("values").integers(settings.integers(*option));
    } else if (option->isList()) {
      json.key("value").integers(settings.integers(*option));
    } else {
      json.key("value").integer(settings.integer(*option));
    }
    json.key("source").text(nameOf(setting->source));
    json.endObject();
  }
  json.endObject();
}

void writeBatch(JsonWriter& json, const BatchReport& batch) {
  std::vector<std::string> notes;
  for (const AreaResult& result : batch.results) {
    json.key(result.area).beginObject();
    result.writeJson(json);
    json.endObject();
    notes.insert(notes.end(), result.notes.begin(), result.notes.end());
  }
  writeSettings(json, batch.settings);
  json.key("notes").texts(notes);
  json.key("judged").texts(batch.coverage().judged);
  json.key("unused").texts(batch.unused);
  writeUnchecked(json, batch.unchecked);
}

}  // namespace

void writeFindings(JsonWriter& json, const std::vector<Finding>& findings) {
  json.key("findings").beginArray();
  for (const Finding& finding : findings) {
    json.beginObject();
    json.key("rule").text(finding.rule->id);
    json.key("severity").text(nameOf(finding.severity));
    json.key("message").text(finding.message);
    json.key("advice").text(finding.rule->advice);
    json.key("count").integer(finding.count);
    if (!finding.batch.empty()) {
      json.key("batch").text(finding.batch);
    }
    if (!finding.tensor.empty()) {
      json.key("tensor").text(finding.tensor);
    }
    if (!finding.cause.empty()) {
      json.key("cause").text(finding.cause);
    }
    if (!finding.field.empty()) {
      json.key("field").text(finding.field);
    }
    if (finding.row) {
      json.key("row").integer(*finding.row);
    }
    if (finding.index) {
      json.key("index").integer(*finding.index);
    }
    if (finding.rowCount > 0) {
      json.key("row_count").integer(finding.rowCount);
      json.key("rows").integers(finding.firstRows);
    }
    if (finding.inShard) {
      json.key("rank").integer(finding.inShard->rank);
      json.key("local_index").integer(finding.inShard->index);
    }
    if (finding.step) {
      json.key("step").integer(*finding.step);
    }
    json.endObject();
  }
  json.endArray();
}

void writeUnchecked(JsonWriter& json, const std::vector<Unchecked>& unchecked) {
  json.key("not_checked").beginArray();
  for (const auto& [rule, lacks] : unchecked) {
    json.beginObject();
    json.key("rule").text(rule->id);
    json.key("lacks").text(lacks);
    json.endObject();
  }
  json.endArray();
}

std::string CheckReport::toJson() const {
  JsonWriter json = JsonWriter::report();
  if (batches.front().name.empty()) {
    writeBatch(json, batches.front());
  } else {
    json.key("batches").beginArray();
    for (const BatchReport& batch : batches) {
      json.beginObject();
      json.key("name").text(batch.name);
      writeBatch(json, batch);
      json.endObject();
    }
    json.endArray();
  }
  if (total) {
    json.key(total->area).beginObject();
    total->writeJson(json);
    json.endObject();
  }
  writeFindings(json, findings());
  return json.finish();
}

}  // namespace batchscope
