#include "engine/audit/summary.h"

#include <algorithm>

#include <fmt/core.h>

#include "engine/audit/file_check.h"
#include "engine/core/names.h"
#include "engine/core/origin.h"
#include "engine/core/text.h"
#include "engine/report/report.h"
#include "engine/run/run.h"

namespace batchscope::audit {

void Summary::add(const Record& record) {
  const int64_t index = tally_.files();
  record.addTo(tally_);
  // A file that is damaged or has no rows still counts as present in its numbered series.
  if (record.figures.rows || record.status == Status::Unreadable ||
      record.reason == reasonForNoRows) {
    series_.add(record.file);
  }
  if (record.status != Status::Checked) {
    return;
  }
  // The numbers in the names of a dataset's files are no steps.
  if (record.figures.rows) {
    policies_.add(record.file, record.traits.value_or(Traits()).policy);
  } else if (!history_.add(index, shortNameOf(record.file), record.figures,
                           record.traits.value_or(Traits()))) {
    tally_.addUncompared(record.file,
                         "Its name holds no step, so it is not compared with other steps.");
  } else if (!record.traits) {
    tally_.addUncompared(
        record.file,
        "An earlier release checked it, and kept no digest of its samples. Run the "
        "audit again, with --resume.");
  }
}

Finding Summary::findingOf(const RuleTally& rule) const {
  Finding finding(*rule.rule);
  finding.severity = rule.worst;
  finding.count = rule.files;
  finding.step = placeInName(shortNameOf(rule.firstFile)).step;
  finding.message =
      fmt::format("{}{}. The rule finds {}, first {}",
                  finding.step ? fmt::format("in step {}, ", grouped(*finding.step)) : "",
                  rule.firstMessage, counted(rule.files, "file"), rule.firstFile);
  return finding;
}

std::vector<run::FindingOnSteps> Summary::finish(const Settings& settings, bool isWhole) {
  std::vector<run::FindingOnSteps> onSteps =
      isWhole ? history_.judge() : std::vector<run::FindingOnSteps>();
  // A report of a later release may ignore rules that this one does not know.
  const auto isIgnored = [&settings](const Finding& finding) {
    return std::ranges::any_of(
        settings.texts(options::ignore),
        [&finding](const std::string& name) { return names::endsIn(finding.rule->id, name); });
  };
  std::erase_if(onSteps,
                [&](const run::FindingOnSteps& found) { return isIgnored(found.finding); });

  std::vector<Finding> findings;
  for (const RuleTally& rule : tally_.rules()) {
    if (std::ranges::count(run::area().rules, rule.rule) > 0) {
      findings.push_back(findingOf(rule));
    }
  }
  std::ranges::transform(onSteps, std::back_inserter(findings), &run::FindingOnSteps::finding);
  // A series needs two files to be judged, since the user may well have named one file by itself.
  for (const std::optional<Finding>& onFiles : {series_.judge(2), policies_.judge()}) {
    if (onFiles && !isIgnored(*onFiles)) {
      findings.push_back(*onFiles);
    }
  }
  sortWorstFirst(findings);
  tally_.setFindingsAcrossFiles(std::move(findings));
  return onSteps;
}

}  // namespace batchscope::audit
