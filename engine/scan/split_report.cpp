#include "engine/scan/split_report.h"

#include "engine/check/check.h"
#include "engine/core/text.h"
#include "engine/dataset/dataset.h"
#include "engine/packing/packing.h"
#include "engine/packing/rules/families.h"
#include "engine/packing/traits.h"

namespace batchscope::scan {
namespace {

using intake::Counted;

std::string placeOfWitness(const Split& split, const AlignedRows& witness) {
  return split.placeOf(witness.firstRow, witness.lines.empty() ? 0 : witness.lines.front());
}

Finding findingOnWholeRows(const Split& split, const Offence& offence, int64_t tokens) {
  Finding finding = offence.first;
  finding.count = offence.count;
  const std::string place = placeOfWitness(split, offence.witness);
  const std::string first =
      fmt::format("{}row {}{}", offence.count > 1 ? "first " : "", offence.witness.firstRow,
                  place.empty() ? "" : ", " + place);
  if (finding.rule == &dataset::rules::noSeparator) {
    finding.message = fmt::format("{} no EOS or other special token at either end; {}",
                                  countedWith(offence.count, "document", "has", "have"), first);
  } else if (offence.witness.odd.empty()) {
    finding.message =
        fmt::format("{} no tokens; {}", countedWith(offence.count, "row", "has", "have"), first);
    finding.severity = tokens > 0 ? Severity::Warning : Severity::Error;
  } else {
    finding.message = fmt::format("{} cannot be used; {}: {}", counted(offence.count, "row"), first,
                                  offence.witness.odd.front().problem);
  }
  return finding;
}

/// Returns the final form of a finding. Its message depends on the whole split, which no chunk
/// knew. So the rules run again on the row of its first offender, with the final census and counts.
Finding findingOnTokens(const Split& split, const Settled& settled, const Offence& offence) {
  Finding finding = offence.first;
  if (offence.witness.tokens() == 0) {
    return finding;
  }
  const std::vector<Finding> again =
      checkFewRows(split, split.plan, offence.witness, settled).verdicts.findings;
  if (const auto same = std::ranges::find(again, finding.key(), &Finding::key);
      same != again.end()) {
    finding = *same;
  }
  finding.count = offence.count;
  if (offence.rows.empty()) {
    finding.row = offence.witness.firstRow;
    finding.index = finding.example;
  }
  const std::string place = placeOfWitness(split, offence.witness);
  if (!place.empty() || offence.rows.empty()) {
    finding.message += place.empty()
                           ? fmt::format(". Row {} shows it", offence.witness.firstRow)
                           : fmt::format(". Row {} is {}", offence.witness.firstRow, place);
  }
  finding.offenders = {};
  finding.example.reset();
  return finding;
}

/// Puts the figures of the whole split into the summary of its first rows.
packing::CheckSummary summaryOfWhole(packing::CheckSummary summary, const Split& split,
                                     const intake::Conventions& conventions,
                                     const SplitTally& tally) {
  const intake::Census& census = tally.census;
  summary.width = census[Counted::Slots];
  summary.sequences = tally.summary.samples;
  summary.tokens = tally.summary.tokens;
  summary.longest = tally.summary.lengthAt(1);
  summary.supervised =
      tally.summary.trained ? std::optional(census[Counted::Trained]) : std::nullopt;
  summary.supervisedPadding = census[Counted::TrainedPadding];
  // Rows of their own lengths have no padding that is unknown.
  summary.knowsPadding = summary.knowsPadding || tally.summary.samplesOfLength.size() > 1;
  if (summary.chats && conventions.chats) {
    summary.chats = chat::Summary(*conventions.chats, census.turns, split.settings,
                                  summary.chats->knowsTrained);
  }
  return summary;
}

AreaResult resultOnTokens(const Split& split, const packing::CheckSummary& summary) {
  AreaResult result = packing::resultOf(summary, split.settings);
  result.marksSlots = false;
  result.traits = packing::traitsOf(summary);
  Fact& rows = *std::ranges::find(result.facts, "dialect", &Fact::label);
  rows = {"rows", summary.dialect->isPacked ? fmt::format("packed, as {}", summary.dialect->name)
                                            : "one sample each"};
  if (!split.plan.samples.empty()) {
    rows.value = "packed, with the samples that " + split.plan.samples + " lists";
    result.coverage.judged.emplace_back("boundaries");
  }
  if (split.info().isBareText) {
    std::erase_if(result.facts,
                  [](const Fact& fact) { return fact.label == "rows" || fact.label == "task"; });
    std::ranges::find(result.facts, "labels", &Fact::label)->value =
        "none are stored, so each token is taken to be trained";
    std::ranges::replace(result.coverage.judged, std::string("labels"), std::string("ids"));
    std::erase(result.coverage.judged, "padding");
  }
  return result;
}

AreaResult resultOnRows(const Split& split, dataset::Summary summary) {
  summary.format = split.info().format;
  summary.files = std::ssize(split.files);
  AreaResult result = summary.toResult();
  if (split.settings.has(dataset::rowsOption)) {
    result.facts.front().value += "; only the rows " + split.settings.text(dataset::rowsOption);
  }
  if (const std::string& note = split.info().note; !note.empty()) {
    result.notes.push_back(note);
    result.facts.push_back({"reading", note});
  }
  return result;
}

}  // namespace

void addToSplitReport(BatchReport& report, Finding finding) {
  finding.batch = report.name;
  finding.area = "dataset";
  report.findings.push_back(std::move(finding));
  const int64_t count = std::ssize(report.findings);
  report.findings = withoutIgnored(std::move(report.findings), report.settings);
  report.ignored += count - std::ssize(report.findings);
}

BatchReport reportOnSplit(const Split& split, const FirstRows& first, intake::Whole whole,
                          const SplitTally& tally) {
  for (const auto& [key, offence] : tally.offences) {
    whole.counts.emplace(key, offence.count);
  }
  const Settled settled = first.settledAs(whole);
  BatchReport report{.name = split.name,
                     .origin = {.file = split.source},
                     .settings = split.settings,
                     .results = {resultOnRows(split, tally.summary)}};
  if (first.few.tokens() > 0) {
    packing::CheckedBatch checked = checkFewRows(split, split.plan, first.few, settled);
    report.results.push_back(
        resultOnTokens(split, summaryOfWhole(checked.summary, split, whole.conventions, tally)));
    report.unchecked = std::move(checked.verdicts.unchecked);
  } else {
    report.results.front().coverage.missed = "labels";
  }
  if (!canCompareSamples(split, whole.conventions)) {
    report.unchecked.push_back({&dataset::rules::duplicates,
                                split.info().hasOwnRows ? "samples that their ids alone tell apart"
                                                        : "an EOS that parts the documents"});
  }

  std::vector<Finding> findings = first.lookalikes;
  for (const auto& [key, offence] : tally.offences) {
    Finding& finding = findings.emplace_back(
        key.variant == variantOfRows ? findingOnWholeRows(split, offence, tally.summary.tokens)
                                     : findingOnTokens(split, settled, offence));
    offence.rows.tell(finding);
  }
  std::ranges::stable_sort(findings, {}, &Finding::row);
  for (Finding& finding : findings) {
    addToSplitReport(report, std::move(finding));
  }

  std::ranges::transform(split.plan.unused, std::back_inserter(report.unused),
                         &intake::LeftOut::origin);
  for (const intake::LeftOut& column : split.plan.unused) {
    if (!column.mappedAs.empty()) {
      report.isMappedRoleUsed.emplace(column.mappedAs, false);
    }
  }
  return report;
}

}  // namespace batchscope::scan
