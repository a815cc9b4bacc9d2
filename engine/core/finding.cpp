#include "engine/core/finding.h"

#include <algorithm>
#include <array>

#include "engine/core/json_writer.h"
#include "engine/core/names.h"
#include "engine/core/text.h"

namespace batchscope {

std::string_view nameOf(Severity severity) {
  static constexpr std::array<std::string_view, 3> names{"info", "warning", "error"};
  return names.at(static_cast<size_t>(severity));
}

std::optional<Severity> worstOf(const std::vector<Finding>& findings) {
  if (findings.empty()) {
    return std::nullopt;
  }
  return std::ranges::max_element(findings, {}, &Finding::severity)->severity;
}

std::vector<std::pair<std::string, std::vector<std::string>>> byLack(
    const std::vector<Unchecked>& unchecked) {
  using Group = std::pair<std::string, std::vector<std::string>>;
  std::vector<Group> groups;
  for (const auto& [rule, lacks] : unchecked) {
    const auto known = std::ranges::find(groups, lacks, &Group::first);
    Group& group = known != groups.end() ? *known : groups.emplace_back(Group{lacks, {}});
    const std::string_view name = names::lastPart(rule->id);
    if (std::ranges::count(group.second, name) == 0) {
      group.second.emplace_back(name);
    }
  }
  return groups;
}

std::string tallyText(const std::vector<Finding>& findings) {
  std::vector<std::string> parts;
  for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Info}) {
    if (const int64_t count = std::ranges::count(findings, severity, &Finding::severity)) {
      parts.push_back(counted(count, severity == Severity::Info ? "note" : nameOf(severity)));
    }
  }
  return parts.empty() ? "no findings" : listed(parts);
}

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

}  // namespace batchscope
