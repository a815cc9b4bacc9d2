#include "app/cli/commands.h"

int main(int argc, char** argv) {
  return batchscope::cli::runCommandLine({argv, static_cast<size_t>(argc)});
}
