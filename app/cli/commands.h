#pragma once

#include "app/cli/console.h"
#include "app/common/command_line.h"

namespace batchscope::cli {

struct Command {
  Usage usage;
  /// Returns the exit code.
  int (*run)(Console& console);
};

/// What every command takes.
inline OptionGroup generalOptions() {
  return {"General", {&options::json, &options::settings, &options::device}};
}

Command packCommand();
Command infoCommand();
Command convertCommand();
Command diffCommand();
Command decodeCommand();
Command sampleCommand();
Command selftestCommand();

}  // namespace batchscope::cli
