#include "widgets/run/run_details.h"

#include <cmath>
#include <ranges>

#include <fmt/format.h>

#include "engine/core/names.h"
#include "engine/core/text.h"

namespace batchscope::widgets {
namespace {

void addFigures(Details& details, const Figures& figures) {
  const auto add = [&details](const char* label, std::optional<int64_t> count, double share = NAN) {
    if (count) {
      details.add(label, std::isnan(share)
                             ? grouped(*count)
                             : fmt::format("{} ({})", grouped(*count), shareText(share)));
    }
  };
  add("Sequences", figures.sequences);
  add("Tokens", figures.tokens);
  add("Trained", figures.trained, figures.trainedShare());
  add("Padding", figures.padding, figures.paddingShare());
  add("Longest", figures.longest);
}

Details detailsOfRunFile(const audit::Run& run, int64_t index) {
  constexpr size_t mostFindings = 6;
  const audit::Record& record = *run.files[index].record;
  Details details{run.labelOf(index)};
  details.add("File", std::string(run.shortNameOf(index)));
  const std::vector<int64_t> group = run.groupOf(index);
  if (record.shard) {
    details.add("Shard", fmt::format("{} of {}, cut as {}", record.shard->index,
                                     record.shard->count, descriptionOf(record.shard->cut)));
  }
  // The record of the first shard has the figures of the whole batch.
  addFigures(details, run.files[group.empty() ? index : group.front()].record->figures);
  if (const int64_t original = run.files[index].original; original >= 0) {
    details.add("Repeats", run.labelOf(original));
  }
  if (record.status == audit::Status::Unreadable) {
    details.addAlarm("Unreadable", "It " + record.reason, Severity::Error);
  } else if (record.status == audit::Status::Skipped) {
    details.add("Skipped", "It " + record.reason);
  }
  const std::vector<Finding> findings = run.findingsOf(index);
  for (const Finding& finding : findings | std::views::take(mostFindings)) {
    details.addAlarm("Finding",
                     fmt::format("{}: {}", names::lastPart(finding.rule->id), finding.message),
                     finding.severity);
  }
  if (findings.size() > mostFindings) {
    details.add("Not listed",
                counted(static_cast<int64_t>(findings.size() - mostFindings), "more finding"));
  }
  return details;
}

}  // namespace

std::string shareText(double share) {
  return std::isnan(share) ? "" : fmt::format("{:.1f}%", 100 * share);
}

Details detailsOfFiles(const audit::Run& run, IndexRange files) {
  if (files.size() == 1) {
    return detailsOfRunFile(run, files.begin);
  }
  const IndexRange dumps = files.empty() ? IndexRange{0, run.dumpCount()} : files;
  Details details{files.empty() ? "The whole run" : counted(files.size(), "dump")};
  if (dumps.empty()) {
    return details;
  }
  details.add("From", run.labelOf(dumps.begin));
  details.add("To", run.labelOf(dumps.end - 1));
  Figures totals = files.empty() ? run.summary.totals() : Figures();
  for (int64_t index = files.begin; index < files.end; ++index) {
    totals.add(run.files[index].record->figures);
  }
  addFigures(details, totals);
  return details;
}

}  // namespace batchscope::widgets
