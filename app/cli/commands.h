#pragma once

#include "app/cli/session.h"
#include "app/common/command_line.h"

namespace batchscope::cli {

struct Command {
  Usage usage;
  /// Returns the exit code.
  int (*run)(Session& session);
};

Command packCommand();
Command sampleCommand();
Command selftestCommand();

}  // namespace batchscope::cli
