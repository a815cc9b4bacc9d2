#include "engine/report/collector.h"

#include <algorithm>

namespace batchscope {

Finding& Collector::add(Finding finding) {
  return verdicts_.findings.emplace_back(std::move(finding));
}

Finding& Collector::add(const Rule& rule, std::string tensor, std::string message) {
  return verdicts_.findings.emplace_back(rule, std::move(tensor), std::move(message));
}

void Collector::addOnce(Finding finding) {
  if (addedOnce_.emplace(finding.rule, finding.tensor, finding.field).second) {
    add(std::move(finding));
  }
}

void Collector::skip(const RuleList& rules, std::string_view lack) {
  for (const Rule* rule : rules) {
    const auto isSame = [&](const Unchecked& known) {
      return known.rule == rule && known.lacks == lack;
    };
    if (std::ranges::none_of(verdicts_.unchecked, isSame)) {
      verdicts_.unchecked.push_back({rule, std::string(lack)});
    }
  }
}

void Collector::skipRemaining(const RuleList& rules, std::string_view lack) {
  for (const Rule* rule : rules) {
    if (!has(*rule) && std::ranges::count(verdicts_.unchecked, rule, &Unchecked::rule) == 0) {
      skip({rule}, lack);
    }
  }
}

bool Collector::canRun(const Rule& rule, std::initializer_list<Need> needs) {
  const Need* unmet = std::ranges::find(needs, false, &Need::isMet);
  const auto rulesOut = [](const Need& need) { return need.isPremise && !need.isMet; };
  if (unmet != needs.end() && std::ranges::none_of(needs, rulesOut)) {
    skip({&rule}, unmet->what);
  }
  return unmet == needs.end();
}

bool Collector::has(const Rule& rule) const {
  return std::ranges::count(verdicts_.findings, &rule, &Finding::rule) > 0;
}

bool Collector::hasError(const Rule& rule) const {
  return std::ranges::any_of(verdicts_.findings, [&rule](const Finding& finding) {
    return finding.rule == &rule && finding.severity == Severity::Error;
  });
}

}  // namespace batchscope
