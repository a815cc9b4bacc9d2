#include "app/cli/commands.h"

#include <csignal>

#include "engine/check/areas.h"
#include "engine/dataset/dataset.h"

namespace batchscope::cli {

OptionGroup datasetOptions() {
  return {std::string(dataset::area().title), dataset::area().checkOptions};
}

scan::SharedSplit chosenSplit(Console& console) {
  const std::vector<scan::SharedSplit> splits = console.openDataset(console.operand(0)).splits;
  const auto train = std::ranges::find(splits, "train",
                                       [](const scan::SharedSplit& split) { return split->name; });
  scan::SharedSplit chosen = train != splits.end() ? *train : splits.front();
  if (splits.size() > 1) {
    console.note(fmt::format("This is the split {}. --batch chooses another.", chosen->name));
  }
  return chosen;
}

std::vector<OptionGroup> checkOptionGroups(bool ofBatchesOnly) {
  std::vector<OptionGroup> groups;
  for (const Area& area : allAreas()) {
    if (ofBatchesOnly ? area.check != nullptr : !area.checkOptions.empty()) {
      groups.push_back({std::string(area.title), area.checkOptions});
    }
  }
  if (ofBatchesOnly) {
    groups.push_back({std::string(dataset::area().title), {&options::tokenDtype}});
  }
  groups.insert(
      groups.end(),
      {{"Findings", {&options::ignore, &options::failOn}}, batchInputOptions(), generalOptions()});
  return groups;
}

const std::vector<Command>& allCommands() {
  static const std::vector<Command> commands{
      checkCommand(),  showCommand(),     auditCommand(),   mergeCommand(),     rulesCommand(),
      packCommand(),   joinCommand(),     planCommand(),    positionsCommand(), picturesCommand(),
      bevCommand(),    estimateCommand(), latencyCommand(), curvesCommand(),    accuracyCommand(),
      trtllmCommand(), infoCommand(),     convertCommand(), diffCommand(),      decodeCommand(),
      sampleCommand(), selftestCommand()};
  return commands;
}

std::vector<Usage> commandUsages() {
  std::vector<Usage> usages;
  std::ranges::transform(allCommands(), std::back_inserter(usages), &Command::usage);
  return usages;
}

int runCommandLine(std::span<char*> arguments) {
  // A reader that has gone, such as `head`, ends the program quietly, even under a parent that
  // ignores the signal.
  std::ignore = std::signal(SIGPIPE, SIG_DFL);
  return runProgram(programName, [arguments] {
    std::optional<Invocation> invocation =
        parseCommandLine(arguments, programUsage(), commandUsages());
    if (!invocation) {
      return exitFine;
    }
    const Command& command = allCommands().at(invocation->command);
    Console console(std::move(*invocation));
    return command.run(console);
  });
}

Usage programUsage() {
  return {.name = std::string(programName),
          .summary = std::string(programSummary),
          .example = "batchscope-cli check batch.pt"};
}

}  // namespace batchscope::cli
