#pragma once

#include "app/cli/session.h"
#include "app/common/command_line.h"

namespace batchscope::cli {

struct Command {
  Usage usage;
  /// Returns the exit code.
  int (*run)(Session& session);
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
