#include <unistd.h>

#include <fmt/format.h>

#include "app/cli/commands.h"
#include "app/cli/findings_text.h"
#include "engine/audit/audit.h"
#include "engine/audit/declarations.h"
#include "engine/audit/merge.h"
#include "engine/bev/declarations.h"
#include "engine/check/check.h"
#include "engine/core/error.h"
#include "engine/core/names.h"
#include "engine/core/text.h"
#include "engine/formats/output_file.h"
#include "engine/packing/declarations.h"
#include "engine/positions/declarations.h"

namespace batchscope::cli {
namespace {

std::string tallyLines(const std::string& title, const audit::Tally& tally, const Styles& styles) {
  return fmt::format("{}  {}\n{}{}\n", title, counted(tally.files, "file"),
                     styles.dim(fmt::format("    {} {}\n", tally.files > 1 ? "first in" : "in",
                                            printable(tally.firstFile))),
                     wrapped(printable(tally.firstMessage), 4));
}

std::string uncheckedRulesText(const audit::AuditSummary& summary, const Styles& styles) {
  std::map<int64_t, std::vector<std::string>, std::greater<>> byCount;
  for (const auto& [id, files] : summary.unchecked()) {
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

std::string auditText(const std::string& report, const audit::AuditSummary& summary,
                      const Styles& styles) {
  std::string text = fmt::format("{}: {}\n{}", styles.bold(printable(report)), summary.headline(),
                                 summary.totals().headline());
  text = std::string(trimmed(text)) + "\n\n";
  for (const audit::RuleTally& tally : summary.rules()) {
    text += tallyLines(fmt::format("{} {}", styles.of(tally.worst, nameOf(tally.worst)),
                                   styles.bold(printable(tally.rule->id))),
                       tally, styles);
  }
  if (summary.unreadable().files > 0) {
    text += tallyLines(styles.of(Severity::Error, "unreadable"), summary.unreadable(), styles);
  }
  if (summary.checked() == 0 && summary.skipped().files > 0) {
    text += tallyLines("skipped", summary.skipped(), styles);
  } else if (summary.checked() > 0 && summary.rules().empty()) {
    text += styles.good("No rule found anything wrong.") + "\n\n";
  }
  return text + uncheckedRulesText(summary, styles);
}

/// `checked` are the settings that the files were checked with.
int printAudit(Console& console, const audit::AuditSummary& summary, const Settings& checked) {
  if (summary.checked() == 0) {
    console.note(summary.skipped().files > 0 ? "No batch was checked. If the ids go by another "
                                               "name, give it with --map input_ids=NAME."
                                             : "No batch was checked.");
  }
  const std::string text =
      console.wantsJson()
          ? summary.toJson()
          : auditText(console.settings().text(audit::reportOption), summary, console.styles());
  console.printTrimmed(text);
  return summary.fails(checked) ? exitFound : exitFine;
}

void requireReportPath(const Settings& settings) {
  if (!settings.has(audit::reportOption)) {
    fail("Say where to write the report, as in -o report.jsonl.");
  }
  const std::string path = settings.text(audit::reportOption);
  if (path == "-") {
    fail(
        "-o - is not possible, since the summary goes to standard output. Name a file, as in -o "
        "report.jsonl.");
  }
  formats::requireOtherFile(path, settings.text(options::settings));
}

int printFileList(Console& console) {
  const bool isForPeople = isatty(STDOUT_FILENO) != 0;
  audit::listFiles(console.operands(), console.settings(), console.progress(),
                   [&](const std::string& file) {
                     if (file.find_first_of("\r\n") != std::string::npos || trimmed(file) != file) {
                       throw Error(file, "has a name that a list cannot hold. Rename it.");
                     }
                     console.print((isForPeople ? printable(file) : file) + "\n");
                   });
  return exitFine;
}

int runAuditCommand(Console& console) {
  const Settings& settings = console.settings();
  if (console.operands().empty() && !settings.has(audit::filesFromOption)) {
    fail("Name a folder of dumps, or a list of them with --files-from.");
  }
  audit::Checker checker(settings, console.tokenizerSettings());
  if (settings.isOn(audit::listOption)) {
    return printFileList(console);
  }
  requireReportPath(settings);
  const audit::AuditSummary summary =
      runAudit(console.operands(), settings, checker, console.progress());
  if (std::optional<std::string> notice = checker.takeNotice()) {
    console.note(std::move(*notice));
  }
  return printAudit(console, summary, settings);
}

int runMergeCommand(Console& console) {
  requireReportPath(console.settings());
  const auto [summary, checked] = audit::mergeReports(
      console.operands(), console.settings().text(audit::reportOption), console.progress());
  return printAudit(console, summary, checked);
}

}  // namespace

Command auditCommand() {
  using namespace audit;
  return {{.name = "audit",
           .summary = "Check every dump of a training run, and write a report",
           .example = "batchscope-cli audit dumps/ -o report.jsonl --resume",
           .operands = {{.name = "PATH",
                         .help = "Folders of dumps, or dumps",
                         .required = false,
                         .repeated = true}},
           .groups = {{"Audit",
                       {&reportOption, &filesFromOption, &resumeOption, &shardOption, &jobsOption,
                        &listOption}},
                      {"Packing", packing::checkOptions()},
                      {"Positions", positions::positionOptions()},
                      {"BEV", bev::inputOptions()},
                      {"Findings", {&options::ignore, &options::failOn}},
                      batchInputOptions(),
                      generalOptions()}},
          runAuditCommand};
}

Command mergeCommand() {
  return {{.name = "merge",
           .summary = "Join the reports of an audit's shards",
           .example = "batchscope-cli merge shard-*.jsonl -o all.jsonl",
           .operands = {{.name = "REPORT",
                         .help = "One for each shard, in any order",
                         .repeated = true}},
           .groups = {{"Output", {&audit::reportOption}}, generalOptions()}},
          runMergeCommand};
}

}  // namespace batchscope::cli
