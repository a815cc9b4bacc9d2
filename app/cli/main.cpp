#include <csignal>
#include <cstdio>

#include "app/cli/commands.h"
#include "engine/core/error.h"

namespace batchscope::cli {
namespace {

int runCommand(std::span<char*> arguments) {
  const std::vector<Command> commands{
      checkCommand(),    auditCommand(),     mergeCommand(),   rulesCommand(),   packCommand(),
      planCommand(),     positionsCommand(), bevCommand(),     latencyCommand(), curvesCommand(),
      accuracyCommand(), trtllmCommand(),    infoCommand(),    convertCommand(), diffCommand(),
      decodeCommand(),   sampleCommand(),    selftestCommand()};
  std::vector<Usage> usages;
  usages.reserve(commands.size());
  for (const Command& command : commands) {
    usages.push_back(command.usage);
  }

  const Usage program{.name = std::string(programName),
                      .summary = "Shows what a model is really fed, and what is wrong with it.",
                      .example = "batchscope-cli check batch.pt"};
  std::optional<Invocation> invocation = parseCommandLine(arguments, program, usages);
  if (!invocation) {
    return exitFine;
  }
  const Command& command = commands.at(invocation->command);
  Console console(std::move(*invocation));
  return command.run(console);
}

}  // namespace
}  // namespace batchscope::cli

int main(int argc, char** argv) {
  using namespace batchscope;
  // A write past `ulimit -f` then fails as a full disk does, and its temporary file is removed.
  std::ignore = std::signal(SIGXFSZ, SIG_IGN);
  try {
    return cli::runCommand({argv, static_cast<size_t>(argc)});
  } catch (const std::exception& exception) {
    complain(cli::programName, explain(exception));
    return exitBadInput;
  }
}
