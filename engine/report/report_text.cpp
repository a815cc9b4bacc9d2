#include "engine/report/report_text.h"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "engine/core/names.h"
#include "engine/core/text.h"

namespace batchscope {
namespace {

std::string factsText(const BatchReport& batch, const std::string& device, const Styles& styles) {
  TextTable table("ll");
  for (const bool footnotes : {false, true}) {
    for (const AreaResult& result : batch.results) {
      for (const Fact& fact : result.facts) {
        if (fact.isFootnote == footnotes) {
          table.add({styles.dim(fact.label), printable(fact.value)});
        }
      }
    }
  }
  if (!batch.unused.empty()) {
    table.add({styles.dim("unused"), printable(listed(batch.unused))});
  }
  table.add({styles.dim("device"), device});
  return table.text();
}

std::string tableOfBatches(const CheckReport& report, const Styles& styles) {
  constexpr size_t mostCleanRows = 20;
  TextTable table("llll");
  size_t hidden = 0;
  for (size_t index = 0; index < report.batches.size(); ++index) {
    const BatchReport& batch = report.batches[index];
    if (!batch.anyAreaApplies()) {
      table.add({printable(batch.name), "", batch.headline()});
    } else if (index < mostCleanRows || !batch.findings.empty()) {
      table.add({printable(batch.name), batch.results.front().kind, batch.headline(),
                 batch.findings.empty() && batch.coverage().isWhole()
                     ? styles.good(tallyText({}))
                     : verdictOf(batch.findings, {.missed = batch.coverage().missed}, styles)});
    } else {
      ++hidden;
    }
  }
  return table.text() + (hidden > 0 ? fmt::format("  and {} more with no findings\n", hidden) : "");
}

std::string tallyLines(const std::string& title, const FileCount& tally, const Styles& styles) {
  return fmt::format("{}  {}\n{}{}\n", title, counted(tally.files, "file"),
                     styles.dim(fmt::format("    {} {}\n", tally.files > 1 ? "first in" : "in",
                                            printable(tally.firstFile))),
                     wrapped(printable(tally.firstMessage), 4));
}

/// Findings across files are told in full, since no check of one file would show them.
std::string rulesText(const Tally& tally, const Styles& styles) {
  const std::vector<Finding>& acrossFiles = tally.findingsAcrossFiles();
  std::string text;
  for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Info}) {
    for (const Finding& finding : acrossFiles) {
      text += finding.severity == severity ? findingsText({finding}, styles) : "";
    }
    for (const RuleTally& rule : tally.rules()) {
      if (rule.worst == severity &&
          std::ranges::count(acrossFiles, rule.rule, &Finding::rule) == 0) {
        text += tallyLines(fmt::format("{} {}", styles.of(rule.worst, nameOf(rule.worst)),
                                       styles.bold(printable(rule.rule->id))),
                           rule, styles);
      }
    }
  }
  return text;
}

std::string uncheckedRulesText(const Tally& tally, const Styles& styles) {
  std::map<int64_t, std::vector<std::string>, std::greater<>> byCount;
  for (const auto& [id, files] : tally.unchecked()) {
    byCount[files].push_back(printable(names::lastPart(id)));
  }
  std::string text;
  for (const auto& [files, rules] : byCount) {
    text += wrapped(fmt::format("in {}: {}", counted(files, "file"), listed(rules, rules.size())),
                    2, 4);
  }
  return text.empty() ? ""
                      : styles.dim("Not checked (check FILE says what each rule lacks)\n" + text);
}

}  // namespace

std::string reportText(const CheckReport& report, const std::string& device, const Styles& styles,
                       const TokenText& tokenText) {
  const std::vector<Finding> findings = report.findings();
  const int64_t ignored = report.ignored();

  std::string text = fmt::format("{}: {}{}\n", styles.bold(printable(report.source)),
                                 verdictOf(findings, report.coverage(), styles),
                                 ignored > 0 ? fmt::format(" ({} ignored)", ignored) : "");
  const BatchReport& first = *std::ranges::find_if(report.batches, &BatchReport::anyAreaApplies);
  text += report.batches.size() > 1
              ? fmt::format("\n{}\n{} {}\n", tableOfBatches(report, styles),
                            report.total ? "Split" : "Batch", printable(first.name))
              : first.headline() + "\n";
  text += first.remark().empty() ? "" : first.remark() + "\n";
  text += report.batches.size() > 1 ? "" : "\n";
  text += factsText(first, device, styles) + "\n";
  return text + abridgedFindings(findings, styles, tokenText) +
         uncheckedText(report.unchecked(), styles);
}

std::string tallyReportText(const std::string& name, const Tally& tally, const Styles& styles) {
  std::string text = fmt::format("{}: {}\n{}", styles.bold(printable(name)), tally.headline(),
                                 tally.totals().headline());
  text = std::string(trimmed(text)) + "\n\n";
  text += rulesText(tally, styles);
  if (tally.unreadable().files > 0) {
    text += tallyLines(styles.of(Severity::Error, "unreadable"), tally.unreadable(), styles);
  }
  if (tally.unjudged().files > 0) {
    text += tallyLines(styles.bold("no labels judged"), tally.unjudged(), styles);
  }
  if (tally.withNotes().files > 0) {
    text += tallyLines(styles.bold("read with a note"), tally.withNotes(), styles);
  }
  if (tally.uncompared().files > 0 && tally.checked() > 1) {
    text += tallyLines(styles.bold("not compared"), tally.uncompared(), styles);
  }
  if (tally.checked() == 0 && tally.skipped().files > 0) {
    text += tallyLines("skipped", tally.skipped(), styles);
  } else if (tally.checked() > 0 && tally.rules().empty() &&
             worstOf(tally.findingsAcrossFiles()) < Severity::Warning) {
    const bool isWhole = tally.unjudged().files == 0 && tally.unreadable().files == 0;
    text += (isWhole ? styles.good("No rule found anything wrong.")
                     : "No rule found anything wrong in what was judged.") +
            "\n\n";
  }
  return text + uncheckedRulesText(tally, styles);
}

}  // namespace batchscope
