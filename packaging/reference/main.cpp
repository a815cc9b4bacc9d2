// batchscope-reference FOLDER: writes the manual pages, the shell completions and the generated
// docs.

#include <filesystem>

#include "app/cli/commands.h"
#include "app/common/window_usage.h"
#include "engine/core/error.h"
#include "engine/formats/output_file.h"
#include "packaging/reference/reference.h"

namespace batchscope::reference {
namespace {

void writeText(const std::filesystem::path& path, const std::string& text) {
  std::filesystem::create_directories(path.parent_path());
  formats::OutputFile file(path);
  file.write(text);
  file.commit();
}

/// `share` is laid out as the folder that it is installed to.
void writeShared(const std::filesystem::path& share, const Program& program) {
  const std::string& name = program.usage.name;
  writeText(share / "man/man1" / (name + ".1"), manPageOf(program));
  for (const Usage& command : program.commands) {
    writeText(share / "man/man1" / fmt::format("{}-{}.1", name, command.name),
              manPageOf(program, command));
  }
  writeText(share / "bash-completion/completions" / name, bashCompletionOf(program));
  writeText(share / "zsh/vendor-completions" / ("_" + name), zshCompletionOf(program));
}

int writeAll(const std::filesystem::path& folder) {
  const Program cli{cli::programUsage(), cli::commandUsages()};
  const Program window{gui::windowUsage()};
  writeShared(folder / "cli", cli);
  writeShared(folder / "window", window);
  writeText(folder / "docs/rules.md", rulesPage());
  writeText(folder / "docs/flags.md", flagsPage(cli, window));
  return exitFine;
}

}  // namespace
}  // namespace batchscope::reference

int main(int argc, char** argv) {
  using namespace batchscope;
  return runProgram("batchscope-reference", [=] {
    if (argc != 2) {
      fail("Name the folder to write to.");
    }
    return reference::writeAll(argv[1]);
  });
}
