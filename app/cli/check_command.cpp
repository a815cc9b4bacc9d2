#include "app/cli/commands.h"
#include "engine/profiling/loading/load.h"
#include "engine/report/report_text.h"
#include "engine/scan/detection.h"

namespace batchscope::cli {
namespace {

session::OpenInput openToCheck(Console& console) {
  if (console.operands().size() > 1) {
    if (console.isDataset(console.operand(0)) &&
        !scan::isSmallDump(console.operand(0), console.settings())) {
      throw Error(console.operand(0),
                  "is a dataset, and check takes one at a time. Name the folder of its files, or "
                  "give them all to audit.");
    }
    return session::OpenInput::of(console.joinOperands());
  }
  const std::string& path = console.operand(0);
  session::OpenInput input = console.session().open({path}, console.progress());
  if (input.kind == session::InputKind::Run) {
    // Runs are for `audit`. Here a folder is one dump, made of the npy files in it.
    input = session::OpenInput::of(session::readDump(path, console.settings(), console.progress()));
  }
  if (input.profile && !input.profile->isUnreadShelf()) {
    requireKnownLayout(*input.profile);
    requireColumnsOfConditions(*input.profile);
    requirePoints(*input.profile, console.settings());
  }
  if (input.dump) {
    console.session().expectWorkOn(*input.dump);
  }
  console.noteReadingOf(input);
  return input;
}

CheckReport checkOperands(Console& console) {
  const session::OpenInput input = openToCheck(console);
  if (input.dataset) {
    return console.session().checkDataset(console.openDataset(input.dataset->path),
                                          console.progress());
  }
  return console.run(
      [&](const Context& context) { return console.session().check(context, input); });
}

int runCheck(Console& console) {
  const CheckReport report = checkOperands(console);
  console.printTrimmed(console.wantsJson()
                           ? report.toJson()
                           : reportText(report, console.deviceDescription(), console.styles(),
                                        tokenTextOf(console.tokenizer())));
  return report.fails(console.settings()) ? exitFound : exitFine;
}

}  // namespace

Command checkCommand() {
  return {
      {.name = "check",
       .summary =
           "Say what is wrong with a dump, a dataset, profiling tables or a TensorRT-LLM tree",
       .example = "batchscope-cli check batch.pt --tokenizer path/to/model",
       .operands = {{.name = "INPUT",
                     .help =
                         "A dump, all shards of one, a dataset, profiling tables, a TensorRT-LLM "
                         "tree, or - for standard input",
                     .repeated = true}},
       .groups = checkOptionGroups(false)},
      runCheck};
}

}  // namespace batchscope::cli
