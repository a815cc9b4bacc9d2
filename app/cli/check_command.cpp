#include "app/cli/commands.h"
#include "engine/page/page.h"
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
  session::OpenInput input = console.open(path);
  if (input.kind == session::InputKind::Run) {
    // Runs are for `audit`. Here a folder is one dump, made of the npy files in it.
    input = session::OpenInput::of(session::readDump(path, console.settings(), console.progress()));
  }
  if (input.profile && !input.profile->isUnreadShelf()) {
    requireKnownLayout(*input.profile);
    requireColumnsOfConditions(*input.profile);
    requirePoints(*input.profile, console.settings());
  }
  console.noteReadingOf(input);
  return input;
}

session::Checked checkOpened(Console& console, const session::OpenInput& input) {
  if (input.dataset) {
    const auto dataset =
        std::make_shared<const scan::Dataset>(console.openDataset(input.dataset->path));
    return {console.session().checkDataset(*dataset, console.progress()), nullptr, dataset};
  }
  return {
      console.run([&](const Context& context) { return console.session().check(context, input); }),
      input.dump};
}

int runCheck(Console& console) {
  const CheckReport report = checkOperands(console).report;
  console.printTrimmed(console.wantsJson()
                           ? report.toJson()
                           : reportText(report, console.deviceDescription(), console.styles(),
                                        tokenTextOf(console.tokenizer())));
  return report.fails(console.settings()) ? exitFound : exitFine;
}

}  // namespace

session::Checked checkOperands(Console& console) {
  console.requirePageCanBeWritten();
  session::Checked checked = checkOpened(console, openToCheck(console));
  console.writePage([&](const Context& context) {
    return page::pageOfCheck(context, console.session(), checked);
  });
  return checked;
}

Command checkCommand() {
  std::vector<OptionGroup> groups = checkOptionGroups(false);
  groups.insert(groups.end() - 1, {"Output", {&page::htmlOption}});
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
       .groups = std::move(groups)},
      runCheck};
}

}  // namespace batchscope::cli
