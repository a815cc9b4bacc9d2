#include "app/cli/commands.h"

namespace batchscope::cli {

const std::vector<Command>& allCommands() {
  static const std::vector<Command> commands{
      checkCommand(),    auditCommand(),     mergeCommand(),   rulesCommand(),   packCommand(),
      planCommand(),     positionsCommand(), bevCommand(),     latencyCommand(), curvesCommand(),
      accuracyCommand(), trtllmCommand(),    infoCommand(),    convertCommand(), diffCommand(),
      decodeCommand(),   sampleCommand(),    selftestCommand()};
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
