#include <csignal>
#include <tuple>

#include "app/cli/commands.h"

int main(int argc, char** argv) {
  using namespace batchscope;
  // A reader that has gone, such as `head`, ends the program quietly, even under a parent that
  // ignores the signal.
  std::ignore = std::signal(SIGPIPE, SIG_DFL);
  return runProgram(cli::programName, [=] {
    std::optional<Invocation> invocation = parseCommandLine(
        {argv, static_cast<size_t>(argc)}, cli::programUsage(), cli::commandUsages());
    if (!invocation) {
      return exitFine;
    }
    const cli::Command& command = cli::allCommands().at(invocation->command);
    cli::Console console(std::move(*invocation));
    return command.run(console);
  });
}
