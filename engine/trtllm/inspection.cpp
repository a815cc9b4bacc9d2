#include "engine/trtllm/inspection.h"

#include "engine/trtllm/rules.h"

namespace batchscope::trtllm {

void Inspection::add(Finding finding) {
  if (found_.emplace(finding.rule->id, finding.tensor, finding.field).second) {
    verdicts_.findings.push_back(std::move(finding));
  }
}

void Inspection::add(const Rule& rule, const std::string& path, std::string message) {
  add(findingAbout(rule, path, std::move(message)));
}

void Inspection::addUnchecked(const Rule& rule, const std::string& lacks) {
  if (passedOver_.emplace(rule.id, lacks).second) {
    verdicts_.unchecked.push_back({&rule, lacks});
  }
}

void Inspection::addUnreadable(const std::string& path, std::string_view reason) {
  reason.remove_suffix(reason.ends_with('.') ? 1 : 0);
  add(rules::unreadable, path, fmt::format("It {}", reason));
}

Finding findingAbout(const Rule& rule, const std::string& path, std::string message) {
  Finding finding(rule);
  finding.tensor = path;
  finding.message = std::move(message);
  return finding;
}

}  // namespace batchscope::trtllm
