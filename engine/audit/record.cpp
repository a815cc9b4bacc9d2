#include "engine/audit/record.h"

#include <algorithm>
#include <array>
#include <map>
#include <mutex>

#include "engine/check/areas.h"

namespace batchscope::audit {

std::string_view nameOf(Status status) {
  static constexpr std::array<std::string_view, 3> names{"checked", "unreadable", "skipped"};
  return names.at(static_cast<size_t>(status));
}

std::optional<Severity> Record::worst() const {
  if (status == Status::Unreadable) {
    return Severity::Error;
  }
  return findings.empty() ? std::nullopt : std::optional(findings.front().severity);
}

const Finding* Record::findingOf(const Rule& rule) const {
  const auto found = std::ranges::find(findings, &rule, &Finding::rule);
  return found != findings.end() ? &*found : nullptr;
}

void Record::addTo(Tally& tally) const {
  if (status == Status::Checked) {
    tally.addChecked(file, findings, unchecked, figures);
    tally.addRemarks(file, missed, notes);
  } else if (status == Status::Skipped) {
    tally.addSkipped(file, reason);
  } else {
    tally.addUnreadable(file, reason);
  }
}

const Rule& ruleInReport(std::string_view id) {
  static const std::map<std::string_view, const Rule*> known = [] {
    std::map<std::string_view, const Rule*> byId;
    for (const Rule* rule : allRules()) {
      byId.emplace(rule->id, rule);
    }
    return byId;
  }();
  if (const auto found = known.find(id); found != known.end()) {
    return *found->second;
  }

  static std::mutex mutex;
  static std::map<std::string, Rule> standIns;
  const std::scoped_lock lock(mutex);
  auto& [name, rule] = *standIns.try_emplace(std::string(id)).first;
  if (rule.id.empty()) {
    rule = {.id = name,
            .why = "This release does not know the rule.",
            .advice = "Open the report with the release that wrote it."};
  }
  return rule;
}

}  // namespace batchscope::audit
