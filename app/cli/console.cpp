#include "app/cli/console.h"

#include <cerrno>
#include <cstdio>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/formats/output_file.h"
#include "engine/formats/write_tensors.h"

namespace batchscope::cli {

Console::Console(Invocation invocation)
    : operands_(std::move(invocation.operands)),
      session_(std::move(invocation.settings), AutoUse::WhenWorthIt),
      styles_(stylesOfStandardOutput()),
      progress_(
          [this](std::string_view stage, double share) { progressLine_.show(stage, share); }) {}

void Console::noteReadingOf(const session::OpenInput& input) {
  for (const std::string& text : input.notes) {
    // The notes on tables name their own files.
    note(input.dump ? fmt::format("{}: {}", input.name, text) : text);
  }
}

Dump Console::readDump(const std::string& path, decltype(session::readDump)* read) {
  if (settings().has(options::output)) {
    formats::requireOtherFile(settings().text(options::output), path);
  }
  const auto input = session::OpenInput::of(read(path, settings(), progress_));
  noteReadingOf(input);
  session_.expectWorkOn(*input.dump);
  return *input.dump;
}

std::string Console::writeOutput(const std::vector<NamedTensor>& tensors) {
  const std::string path = settings().text(options::output);
  run([&](const Context& context) { formats::writeTensors(context, tensors, path); });

  TextTable table("lll");
  for (const auto& [name, tensor] : tensors) {
    const DType written = formats::dtypeWhenWritten(tensor.dtype(), path);
    std::string shape = shapeText(tensor.shape());
    if (written != tensor.dtype()) {
      shape += styles_.dim(fmt::format("  (.safetensors would keep {})", nameOf(tensor.dtype())));
    }
    table.add({printable(name), std::string(nameOf(written)), shape});
  }
  return fmt::format("Wrote {}\n{}", styles_.bold(printable(path)), table.text());
}

void Console::print(std::string_view text) {
  progressLine_.clear();
  if (std::optional<std::string> notice = session_.takeNotice()) {
    notes_.push_back(std::move(*notice));
  }
  for (const std::string& note : std::exchange(notes_, {})) {
    complain(programName, note);
  }
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    fail("The result cannot be printed: {}.", systemReason(errno));
  }
}

}  // namespace batchscope::cli
