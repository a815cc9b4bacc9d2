#include <set>

#include "engine/check/check.h"
#include "engine/core/text.h"
#include "engine/dataset/dataset.h"
#include "engine/page/page.h"
#include "engine/page/parts.h"

namespace batchscope::page {
namespace {

/// Returns the indices of a few batches in their order. Each rule's first batch is taken before any
/// other.
std::set<size_t> fewBatchesOf(const CheckReport& report) {
  constexpr size_t mostBatches = 4;
  std::set<size_t> chosen;
  std::set<const Rule*> seen;
  for (const Severity severity : {Severity::Error, Severity::Warning}) {
    for (size_t index = 0; index < report.batches.size(); ++index) {
      for (const Finding& finding : report.batches[index].findings) {
        if (finding.severity == severity && chosen.size() < mostBatches &&
            seen.insert(finding.rule).second) {
          chosen.insert(index);
        }
      }
    }
  }
  if (chosen.empty()) {
    chosen.insert(std::ranges::find_if(report.batches, &BatchReport::anyAreaApplies) -
                  report.batches.begin());
  }
  return chosen;
}

void addBatchesOfDump(const Context& context, const session::Session& session,
                      const session::Checked& checked, BatchSections& sections) {
  const session::DumpSource source = session.batchesOf(*checked.dump, context.progress);
  for (const size_t index : fewBatchesOf(checked.report)) {
    const BatchReport& report = checked.report.batches[index];
    const intake::Batch batch =
        source.at(context, checked.report.batches.size() == 1 ? source.chosen() : index);
    // Borrowed tensors may have changed since the check, so the view gets a report of its own.
    showing::Shown shown = showing::shownOf(context, batch, checkBatch(context, batch));
    const int64_t hidden = keepFew(shown);
    sections.add(shown, report.name, report.name.empty() ? "The batch" : "Batch " + report.name);
    if (hidden > 0) {
      sections.addRemark(countedWith(hidden, "more sequence", "is", "are") + " not shown.");
    }
  }
}

/// Returns the first row of each finding, or else the first rows that were checked.
std::set<int64_t> fewRowsAtFault(const BatchReport& report, const scan::Split& split) {
  constexpr int64_t soundRows = 3;
  std::set<int64_t> rows;
  for (const Finding& finding : report.findings) {
    if (finding.row && rows.size() < showing::mostShown) {
      rows.insert(*finding.row);
    }
  }
  const IndexRange checked =
      dataset::chosenRows(split.settings).clippedTo({0, split.rowCount().value_or(INT64_MAX)});
  for (int64_t row = checked.begin;
       rows.size() < soundRows && row < std::min(checked.end, checked.begin + soundRows); ++row) {
    rows.insert(row);
  }
  return rows;
}

void addRowsOfDataset(const Context& context, const session::Checked& checked,
                      BatchSections& sections) {
  for (const size_t index : fewBatchesOf(checked.report)) {
    const scan::SharedSplit& split = checked.dataset->splits.at(index);
    const BatchReport& report = checked.report.batches[index];
    std::string title = split->name.empty() ? "Some rows" : "Some rows of " + split->name;
    for (const int64_t row : fewRowsAtFault(report, *split)) {
      try {
        showing::Shown shown =
            showing::showSplit(context, split, Settings().set(packing::rowOption, row), false)
                .batches.at(0);
        keepFew(shown);
        sections.add(shown, report.name, std::exchange(title, {}));
      } catch (const Error& error) {
        sections.addRemark(fmt::format("Row {} cannot be shown: {}", row, error.cause()));
      }
    }
  }
}

/// Returns cards for only a few findings of each rule. A fault of the collator is in every batch,
/// and a few show it as well as all.
Html cardsOf(const std::vector<Finding>& findings, const BatchSections& sections) {
  constexpr int64_t mostOfRule = 3;
  Html cards;
  std::map<const Rule*, int64_t> counts;
  int64_t hidden = 0;
  for (const Finding& finding : findings) {
    const bool isShown = ++counts[finding.rule] <= mostOfRule;
    cards += isShown ? cardOf(finding, finding.batch.empty() ? "" : "in " + finding.batch, sections)
                     : Html();
    hidden += isShown ? 0 : 1;
  }
  return cards +=
         hidden > 0
             ? Html("<p class='muted'>{} not listed.</p>",
                    countedWith(hidden, "more finding", "of these rules is", "of these rules are"))
             : Html();
}

Html tableOfBatchesOn(const CheckReport& report) {
  constexpr size_t mostRows = 100;
  Html rows;
  for (const BatchReport& batch :
       std::span(report.batches).first(std::min(report.batches.size(), mostRows))) {
    rows += Html("<tr><td>{}</td><td>{}</td><td class='tone {}'>{}</td></tr>\n", batch.name,
                 batch.headline(), toneOf(worstOf(batch.findings), batch.coverage().isWhole()),
                 verdictText(batch.findings, {.missed = batch.coverage().missed}));
  }
  const std::string_view noun = report.total ? "splits" : "batches";
  return Html(
      "<h2>{}</h2><div class='card'><table "
      "class='list'><tr><th>Name</th><th>Holds</th><th>Verdict</th></tr>{}</table></div>\n",
      report.batches.size() > mostRows ? fmt::format("The first {} of {} {}", mostRows,
                                                     grouped(std::ssize(report.batches)), noun)
                                       : fmt::format("All {}", noun),
      rows);
}

Html detailsOf(const CheckReport& report, const BatchReport& first) {
  std::vector<std::pair<std::string, std::string>> facts;
  for (const AreaResult& result : first.results) {
    for (const Fact& fact : result.facts) {
      facts.emplace_back(fact.label, fact.value);
    }
  }
  if (!first.unused.empty()) {
    facts.emplace_back("unused", listed(first.unused));
  }
  std::vector<std::pair<std::string, std::string>> lacks;
  for (const auto& [lack, rules] : byLack(report.unchecked())) {
    lacks.emplace_back(listed(rules, rules.size()), "for lack of " + lack);
  }
  Html details = foldedTable(
      first.name.empty() ? "How it was read" : fmt::format("How {} was read", first.name), facts);
  return details += foldedTable("Rules that could not run", lacks);
}

std::string pageOfReport(const CheckReport& report, const BatchSections& sections) {
  std::vector<Finding> findings = report.findings();
  sortWorstFirst(findings);
  const BatchReport& first = *std::ranges::find_if(report.batches, &BatchReport::anyAreaApplies);
  const bool isOne = report.batches.size() == 1;
  const int64_t ignored = report.ignored();
  std::string verdict = verdictText(findings, report.coverage()) +
                        (ignored > 0 ? fmt::format(" ({} ignored)", ignored) : "");
  verdict.front() = static_cast<char>(std::toupper(verdict.front()));

  Html body = headerOf(
      report.source, toneOf(worstOf(findings), report.coverage().isWhole()), verdict,
      {isOne ? first.headline() : report.figures().headline(), isOne ? first.remark() : ""});
  body += detailsOf(report, first);
  body += findings.empty() ? Html() : Html("<h2>Findings</h2>\n{}", cardsOf(findings, sections));
  body += isOne ? Html() : tableOfBatchesOn(report);
  return documentOf(report.source, body += sections.html());
}

}  // namespace

std::string pageOfCheck(const Context& context, const session::Session& session,
                        const session::Checked& checked) {
  BatchSections sections(context, session.tokenizer(context.progress));
  if (checked.dump) {
    addBatchesOfDump(context, session, checked, sections);
  } else if (checked.dataset) {
    addRowsOfDataset(context, checked, sections);
  }
  return pageOfReport(checked.report, sections);
}

std::string pageOfShowing(const Context& context, const session::Session& session,
                          const showing::Showing& showing) {
  constexpr size_t mostParts = 200;
  BatchSections sections(context, session.tokenizer(context.progress));
  std::string title =
      showing.batches.empty() || showing.batches.front().rowInDataset ? "Some rows" : "The batch";
  bool isCut = showing.batches.size() > mostParts;
  for (showing::Shown shown :
       std::span(showing.batches).first(std::min(showing.batches.size(), mostParts))) {
    isCut = (shown.sequences.size() > mostParts && keepFew(shown) > 0) || isCut;
    sections.add(shown, showing.report.name, std::exchange(title, {}));
  }
  sections.addRemark(isCut ? "The page has no room for all that was chosen." : showing.leftOut);
  return pageOfReport({showing.source, {showing.report}}, sections);
}

}  // namespace batchscope::page
