#include "engine/check/check.h"

#include <algorithm>
#include <unordered_set>

#include "engine/check/mappings.h"
#include "engine/core/error.h"

namespace batchscope {
namespace {

void addToReport(BatchReport& report, AreaCheck checked) {
  report.results.push_back(std::move(checked.result));
  for (Finding& finding : checked.verdicts.findings) {
    finding.batch = report.name;
    finding.area = report.results.back().area;
    report.findings.push_back(std::move(finding));
  }
  std::ranges::move(checked.verdicts.unchecked, std::back_inserter(report.unchecked));
}

/// Tells each finding on the slots of a joined batch which rank held its first offender.
void placeInShards(const intake::Batch& batch, BatchReport& report) {
  const CpSplit* split = batch.joinedSplit();
  if (split == nullptr) {
    return;
  }
  for (Finding& finding : report.findings) {
    const std::optional<int64_t> slot =
        finding.offenders.empty() ? finding.example : finding.offenders[0];
    if (!slot || !std::ranges::find(report.results, finding.area, &AreaResult::area)->marksSlots) {
      continue;
    }
    const CpChunk chunk = chunkAt(*split, *slot);
    const PlaceInShard place{chunk.rank, batch.origin.joining->parts[chunk.rank].rank,
                             chunk.localSlotOf(*slot) % split->localWidth()};
    finding.inShard = place;
    finding.message +=
        fmt::format(". Slot {} is local index {} on rank {}",
                    *slot % (split->cp * split->localWidth()), place.index, place.rank);
  }
}

void dropRepeatsOfOtherAreas(BatchReport& report) {
  std::unordered_set<std::string_view> found;
  for (const Finding& finding : report.findings) {
    found.insert(finding.rule->id);
  }
  std::erase_if(report.findings, [&found](const Finding& finding) {
    return std::ranges::any_of(finding.yieldsTo,
                               [&found](std::string_view id) { return found.contains(id); });
  });
}

void dropIgnored(BatchReport& report) {
  const int64_t found = std::ssize(report.findings);
  report.findings = withoutIgnored(std::move(report.findings), report.settings);
  report.ignored = found - std::ssize(report.findings);
}

/// Lists the tensors that no area has read. Single numbers are settings or counters, and are not
/// worth naming.
void listUnused(const intake::Batch& batch, BatchReport& report) {
  std::unordered_set<std::string_view> used;
  for (const AreaResult& result : report.results) {
    used.insert(result.usedFields.begin(), result.usedFields.end());
  }
  std::vector<intake::LeftOut> unused;
  for (const intake::Field& field : batch.fields) {
    const Tensor* tensor = field.tensor();
    if (field.skipped() == nullptr && (tensor == nullptr || tensor->size() <= 1)) {
      continue;
    }
    if (!used.contains(field.name)) {
      unused.push_back(field.asLeftOut());
    } else if (field.isMapped) {
      report.isMappedRoleUsed[std::string(field.roleName())] = true;
    }
  }
  unused.insert(unused.end(), batch.leftOut.begin(), batch.leftOut.end());

  std::unordered_set<std::string_view> listed;
  for (const intake::Defect& defect : batch.defects) {
    listed.insert(defect.origin);
  }
  for (const auto& [origin, mappedAs] : unused) {
    if (listed.insert(origin).second) {
      report.unused.push_back(origin);
      if (!mappedAs.empty()) {
        report.isMappedRoleUsed.emplace(mappedAs, false);
      }
    }
  }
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
  const Context ofAllAreas = context.keepingUploads();
  for (const Area& area : allAreas()) {
    try {
      aboutFile(batch.origin.file, [&] {
        if (area.check != nullptr && area.appliesTo(batch)) {
          addToReport(report, area.check(ofAllAreas, batch));
        }
      });
    } catch (const Error& error) {
      report.refusals.push_back({area.name, error});
    }
  }
  dropRepeatsOfOtherAreas(report);
  dropIgnored(report);
  placeInShards(batch, report);
  listUnused(batch, report);
  return report;
}

BatchReport reportOf(AreaCheck checked, const Origin& origin, const Settings& settings) {
  BatchReport report{.origin = origin, .settings = settings};
  addToReport(report, std::move(checked));
  dropIgnored(report);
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
  requireKnownRoles(settings);
  for (const Area& area : allAreas()) {
    if (area.requireSoundSettings != nullptr) {
      area.requireSoundSettings(settings);
    }
  }
}

}  // namespace batchscope
