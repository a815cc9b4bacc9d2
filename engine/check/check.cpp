#include "engine/check/check.h"

#include <algorithm>

#include "engine/core/error.h"
#include "engine/intake/mapping.h"

namespace batchscope {
namespace {

void addToReport(BatchReport& report, AreaCheck checked) {
  const int64_t found = std::ssize(checked.verdicts.findings);
  std::vector<Finding> kept = withoutIgnored(std::move(checked.verdicts.findings), report.settings);
  report.ignored += found - std::ssize(kept);
  report.results.push_back(std::move(checked.result));
  for (Finding& finding : kept) {
    finding.batch = report.name;
    report.findings.push_back(std::move(finding));
  }
  sortWorstFirst(report.findings);
  std::ranges::move(checked.verdicts.unchecked, std::back_inserter(report.unchecked));
}

}  // namespace

void completeBatch(const Context& context, intake::Batch& batch) {
  for (const Area& area : allAreas()) {
    if (area.completeBatch != nullptr) {
      area.completeBatch(context, batch);
    }
  }
}

BatchReport checkBatch(const Context& context, const intake::Batch& batch) {
  BatchReport report{.name = batch.name, .origin = batch.origin, .settings = batch.settings};
  for (const Area& area : allAreas()) {
    try {
      aboutFile(batch.origin.file, [&] {
        if (area.check != nullptr && area.appliesTo(batch)) {
          addToReport(report, area.check(context, batch));
        }
      });
    } catch (const Error& error) {
      report.refusals.push_back({area.name, error});
    }
  }
  return report;
}

BatchReport reportOf(AreaCheck checked, const Origin& origin, const Settings& settings) {
  BatchReport report{.origin = origin, .settings = settings};
  addToReport(report, std::move(checked));
  return report;
}

RuleList ignoredRules(const Settings& settings) {
  RuleList rules;
  for (const std::string& name : settings.texts(options::ignore)) {
    rules.push_back(&ruleNamed(name));
  }
  return rules;
}

std::vector<Finding> withoutIgnored(std::vector<Finding> findings, const Settings& settings) {
  const RuleList ignored = ignoredRules(settings);
  std::erase_if(findings, [&ignored](const Finding& finding) {
    return std::ranges::count(ignored, finding.rule) > 0;
  });
  sortWorstFirst(findings);
  return findings;
}

void requireSoundSettings(const Settings& settings) {
  ignoredRules(settings);
  intake::mappingsOf(settings);
  for (const Area& area : allAreas()) {
    if (area.requireSoundSettings != nullptr) {
      area.requireSoundSettings(settings);
    }
  }
}

}  // namespace batchscope
