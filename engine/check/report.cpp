#include "engine/check/report.h"

#include <algorithm>

#include "engine/check/areas.h"
#include "engine/core/json_writer.h"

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
    if (option->isList()) {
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
  if (batch.packing) {
    batch.packing->writeJson(json);
  }
  if (batch.positions) {
    batch.positions->writeJson(json);
  }
  if (batch.bev) {
    json.key("bev").beginObject();
    batch.bev->writeJson(json);
    json.endObject();
  }
  if (batch.profiling) {
    json.key("profiling").beginObject();
    batch.profiling->writeJson(json);
    json.endObject();
  }
  if (batch.trtllm) {
    json.key("trtllm").beginObject();
    json.key("engines").integer(std::ssize(batch.trtllm->engines));
    json.key("results").integer(std::ssize(batch.trtllm->results));
    json.key("models").texts(batch.trtllm->models());
    json.endObject();
  }
  writeSettings(json, batch.settings);
  json.key("notes").texts(batch.packing ? batch.packing->notes : std::vector<std::string>());
  writeUnchecked(json, batch.unchecked);
}

}  // namespace

std::vector<const Rule*> ignoredRules(const Settings& settings) {
  std::vector<const Rule*> rules;
  for (const std::string& name : settings.texts(options::ignore)) {
    rules.push_back(&ruleNamed(name));
  }
  return rules;
}

std::vector<Finding> withoutIgnored(std::vector<Finding> findings, const Settings& settings) {
  const std::vector<const Rule*> ignored = ignoredRules(settings);
  std::erase_if(findings, [&ignored](const Finding& finding) {
    return std::ranges::count(ignored, finding.rule) > 0;
  });
  std::ranges::stable_sort(findings, std::greater(), &Finding::severity);
  return findings;
}

Severity leastFailingSeverity(const Settings& settings) {
  return settings.text(options::failOn) == "warning" ? Severity::Warning : Severity::Error;
}

bool anyFails(const std::vector<Finding>& findings, const Settings& settings) {
  return worstOf(findings) >= leastFailingSeverity(settings);
}

bool CheckReport::anyAreaApplies() const {
  return std::ranges::any_of(batches, &BatchReport::anyAreaApplies);
}

std::vector<Finding> CheckReport::findings() const {
  std::vector<Finding> all;
  for (const BatchReport& batch : batches) {
    all.insert(all.end(), batch.findings.begin(), batch.findings.end());
  }
  return all;
}

bool CheckReport::fails(const Settings& settings) const {
  return anyFails(findings(), settings);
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
  writeFindings(json, findings());
  return json.finish();
}

}  // namespace batchscope
