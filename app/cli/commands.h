#pragma once

#include "app/cli/console.h"
#include "app/common/command_line.h"

namespace batchscope::cli {

struct Command {
  Usage usage;
  /// Runs the command, and returns the exit code.
  int (*run)(Console& console);
};

/// Returns the options that every command takes.
inline OptionGroup generalOptions() {
  return {"General", {&options::json, &options::settings, &options::device}};
}

/// Returns the options of every command that works on a batch.
inline OptionGroup batchInputOptions() {
  OptionList input{&options::map, &options::batch, &options::tokenizer};
  std::ranges::copy(options::reading(), std::back_inserter(input));
  return {"Input", input};
}

/// Returns the options of every command that reads the rows of a dataset.
OptionGroup datasetOptions();

/// Returns the split that --batch names, or the only one, or else that for training.
scan::SharedSplit chosenSplit(Console& console);

/// Returns a group for each area that `check` runs. With `ofBatchesOnly`, the areas that have
/// inputs of their own kind are left out.
std::vector<OptionGroup> checkOptionGroups(bool ofBatchesOnly);

/// Does everything that `check` does, except printing the result.
session::Checked checkOperands(Console& console);

/// Runs the command that the arguments name, and returns the exit code.
int runCommandLine(std::span<char*> arguments);

/// Returns all commands in the order in which --help lists them.
const std::vector<Command>& allCommands();
std::vector<Usage> commandUsages();
/// Returns the usage of the program itself, as opposed to that of one of its commands.
Usage programUsage();

Command checkCommand();
Command showCommand();
Command auditCommand();
Command mergeCommand();
Command rulesCommand();
Command packCommand();
Command joinCommand();
Command planCommand();
Command positionsCommand();
Command picturesCommand();
Command bevCommand();
Command estimateCommand();
Command latencyCommand();
Command curvesCommand();
Command accuracyCommand();
Command trtllmCommand();
Command infoCommand();
Command convertCommand();
Command diffCommand();
Command decodeCommand();
Command sampleCommand();
Command selftestCommand();

}  // namespace batchscope::cli
