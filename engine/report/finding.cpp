#include "engine/report/finding.h"

#include <algorithm>
#include <array>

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

void sortWorstFirst(std::vector<Finding>& findings) {
  std::ranges::stable_sort(findings, std::greater(), &Finding::severity);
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

std::string verdictText(const std::vector<Finding>& findings, const Coverage& coverage) {
  const std::string missed = coverage.missedText();
  if (!findings.empty()) {
    return tallyText(findings) + (missed.empty() ? "" : "; " + missed);
  }
  if (coverage.judged.empty()) {
    return missed.empty() ? "nothing was judged" : missed;
  }
  return fmt::format("{}no findings in {}", missed.empty() ? "" : missed + "; ",
                     coverage.judgedText());
}

}  // namespace batchscope
