#include "app/cli/commands.h"

#include "engine/check/areas.h"

namespace batchscope::cli {

std::vector<OptionGroup> checkOptionGroups(bool ofBatchesOnly) {
  std::vector<OptionGroup> groups;
  for (const Area& area : allAreas()) {
    if (ofBatchesOnly ? area.check != nullptr : !area.checkOptions.empty()) {
      groups.push_back({std::string(area.title), area.checkOptions});
    }
  }
  groups.insert(
      groups.end(),
      {{"Findings", {&options::ignore, &options::failOn}}, batchInputOptions(), generalOptions()});
  return groups;
}

const std::vector<Command>& allCommands() {
  static const std::vector<Command> commands{
      checkCommand(),   showCommand(),   auditCommand(),    mergeCommand(),     rulesCommand(),
      packCommand(),    joinCommand(),   planCommand(),     positionsCommand(), bevCommand(),
      latencyCommand(), curvesCommand(), accuracyCommand(), trtllmCommand(),    infoCommand(),
      convertCommand(), diffCommand(),   decodeCommand(),   sampleCommand(),    selftestCommand()};
  return commands;
}

std::vector<Usage> commandUsages() {
  std::vector<Usage> usages;
  std::ranges::transform(allCommands(), std::back_inserter(usages), &Command::usage);
  return usages;
}

Usage programUsage() {
  return {.name = std::string(programName),
          .summary = std::string(programSummary),
          .example = "batchscope-cli check batch.pt"};
}

}  // namespace batchscope::cli
