#include <unistd.h>

#include "app/cli/commands.h"
#include "engine/audit/audit.h"
#include "engine/audit/declarations.h"
#include "engine/audit/merge.h"
#include "engine/audit/run_source.h"
#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/formats/output_file.h"
#include "engine/page/page.h"
#include "engine/report/report_text.h"

namespace batchscope::cli {
namespace {

/// Prints an audit's summary, and returns the exit code. `checked` holds the settings that the
/// files were checked with.
int printAudit(Console& console, const Tally& summary, const Settings& checked) {
  if (summary.checked() == 0) {
    console.note(console.settings().has(audit::shardOption)
                     ? "No batch was checked."
                     : "No batch was checked, so any older report was left as it is.");
  }
  const std::string text = console.wantsJson()
                               ? summary.toJson()
                               : tallyReportText(console.settings().text(audit::reportOption),
                                                 summary, console.styles());
  console.printTrimmed(text);
  return summary.fails(leastFailingSeverity(checked)) ? exitFound : exitFine;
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
  audit::Checker checker(console.session(), console.progress());
  if (settings.isOn(audit::listOption)) {
    return printFileList(console);
  }
  requireReportPath(settings);
  console.requirePageCanBeWritten();
  const Tally summary = runAudit(console.operands(), settings, checker, console.progress());
  if (std::optional<std::string> notice = checker.takeNotice()) {
    console.note(std::move(*notice));
  }
  console.writePage([&](const Context& context) {
    const std::string report = settings.text(audit::reportOption);
    // With nothing checked, any report at that path is an older one.
    const audit::Run run = summary.checked() > 0
                               ? *audit::watchReport(report)->advance({}, context.progress).run
                               : audit::Run{.summary = summary};
    return page::pageOfRun(context, console.session(), report, run, std::identity());
  });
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
  std::vector<OptionGroup> groups = checkOptionGroups(true);
  groups.insert(groups.begin(), {"Audit",
                                 {&reportOption, &page::htmlOption, &filesFromOption, &resumeOption,
                                  &shardOption, &jobsOption, &listOption}});
  return {{.name = "audit",
           .summary = "Check every dump of a training run, and write a report",
           .example = "batchscope-cli audit dumps/ -o report.jsonl --resume",
           .operands = {{.name = "PATH",
                         .help = "Folders of dumps, or dumps",
                         .required = false,
                         .repeated = true}},
           .groups = std::move(groups)},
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
