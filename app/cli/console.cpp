#include "app/cli/console.h"

#include <cerrno>
#include <cstdio>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/formats/output_file.h"
#include "engine/formats/write_tensors.h"
#include "engine/session/shards.h"
#include "engine/tensors/conversion.h"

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

scan::Dataset Console::openDataset(const std::string& path) {
  scan::Dataset dataset = session_.openDataset(path, progress_);
  for (const std::string& text : dataset.notes) {
    note(fmt::format("{}: {}", path, text));
  }
  for (const scan::SharedSplit& split :
       settings().has(options::output) ? dataset.splits : std::vector<scan::SharedSplit>()) {
    for (const formats::SharedRowFile& file : split->files) {
      formats::requireOtherFile(settings().text(options::output), file->info().path);
    }
  }
  return dataset;
}

Dump Console::joinOperands() {
  std::vector<Dump> shards;
  shards.reserve(operands_.size());
  for (const std::string& path : operands_) {
    shards.push_back(readDump(path));
    // They are told already, and the notes of the whole are to be those on joining it.
    shards.back().notes.clear();
  }
  const Dump whole =
      run([&](const Context& context) { return joinShards(context, session_, shards); });
  std::ranges::copy(whole.notes, std::back_inserter(notes_));
  return whole;
}

std::string Console::writeOutput(const Dump& dump) {
  const tensors::Conversion conversion = tensors::convertToTensors(dump, settings());
  std::string written = writeOutput(conversion.tensors);
  if (conversion.texts > 0) {
    note(fmt::format("Not written: {}.", counted(conversion.texts, "text")));
  }
  if (conversion.unreadable > 0) {
    note(fmt::format("Not written: {} that cannot be read; info says why.",
                     counted(conversion.unreadable, "item")));
  }
  return written;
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
