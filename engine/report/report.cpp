#include "engine/report/report.h"

#include <algorithm>
#include <array>

namespace batchscope {

Severity leastFailingSeverity(const Settings& settings) {
  return settings.text(options::failOn) == "warning" ? Severity::Warning : Severity::Error;
}

bool anyFails(const std::vector<Finding>& findings, const Settings& settings) {
  return worstOf(findings) >= leastFailingSeverity(settings);
}

Coverage BatchReport::coverage() const {
  Coverage all{.missed = results.empty() ? "tensors" : ""};
  for (const AreaResult& result : results) {
    all.addArea(result.coverage);
  }
  return all;
}

std::string BatchReport::headline() const {
  const auto leading = std::ranges::find_if(
      results, [](const AreaResult& result) { return !result.headline.empty(); });
  return leading != results.end() ? leading->headline : "nothing to check";
}

std::string BatchReport::remark() const {
  const auto leading = std::ranges::find_if(
      results, [](const AreaResult& result) { return !result.remark.empty(); });
  return leading != results.end() ? leading->remark : "";
}

void BatchReport::rethrowRefusalOf(std::string_view area) const {
  if (const auto refusal = std::ranges::find(refusals, area, &Refusal::area);
      refusal != refusals.end()) {
    throw Error(refusal->error);
  }
}

std::vector<Finding> BatchReport::findingsAsMarkedBy(std::string_view area) const {
  const auto marksSlots = [this](std::string_view wanted) {
    const auto result = std::ranges::find(results, wanted, &AreaResult::area);
    return result != results.end() && result->marksSlots;
  };
  std::vector<Finding> marked = findings;
  for (Finding& finding : marked) {
    if (finding.area != area && !(marksSlots(finding.area) && marksSlots(area))) {
      finding.offenders = {};
    } else if (finding.offenders.empty() && finding.example) {
      finding.offenders = HostArray<int64_t>::copyOf(std::array{*finding.example});
    }
  }
  return marked;
}

std::vector<Finding> CheckReport::findings() const {
  std::vector<Finding> all;
  for (const BatchReport& batch : batches) {
    all.insert(all.end(), batch.findings.begin(), batch.findings.end());
  }
  return all;
}

std::vector<Unchecked> CheckReport::unchecked() const {
  std::vector<Unchecked> all;
  for (const BatchReport& batch : batches) {
    all.insert(all.end(), batch.unchecked.begin(), batch.unchecked.end());
  }
  return all;
}

int64_t CheckReport::ignored() const {
  int64_t sum = 0;
  for (const BatchReport& batch : batches) {
    sum += batch.ignored;
  }
  return sum;
}

Figures CheckReport::figures() const {
  Figures sum;
  for (const BatchReport& batch : batches) {
    for (const AreaResult& result : batch.results) {
      sum.add(result.figures);
    }
  }
  return sum;
}

Coverage CheckReport::coverage() const {
  Coverage all{.batches = 0};
  for (const BatchReport& batch : batches) {
    all.addBatch(batch.coverage());
  }
  return all;
}

bool CheckReport::anyAreaApplies() const {
  return std::ranges::any_of(batches, &BatchReport::anyAreaApplies);
}

bool CheckReport::fails(const Settings& settings) const {
  return anyFails(findings(), settings);
}

}  // namespace batchscope
