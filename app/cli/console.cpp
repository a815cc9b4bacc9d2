#include "app/cli/console.h"

#include <cerrno>
#include <cstdio>

#include "engine/audit/declarations.h"
#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/formats/output_file.h"
#include "engine/formats/write_tensors.h"
#include "engine/page/page.h"
#include "engine/session/shards.h"
#include "engine/tensors/conversion.h"

namespace batchscope::cli {

Console::Console(Invocation invocation)
    : operands_(std::move(invocation.operands)),
      session_(std::move(invocation.settings)),
      styles_(stylesOfStandardOutput()),
      progress_(
          [this](std::string_view stage, double share) { progressLine_.show(stage, share); }) {}

Console::Console(session::Session session, std::vector<std::string> operands, Host& host)
    : operands_(std::move(operands)),
      session_(std::move(session)),
      styles_(host.styles),
      progress_(host.listener),
      host_(&host) {}

bool Console::isDataset(const std::string& path) const {
  if (host_ != nullptr && (host_->dump || host_->splits)) {
    return host_->splits.has_value();
  }
  return session::kindOf(path, settings()) == session::InputKind::Dataset;
}

session::OpenInput Console::open(const std::string& path) {
  if (host_ != nullptr && host_->dump) {
    return session::OpenInput::of(session::selected(*host_->dump, settings()));
  }
  return host_ != nullptr && host_->splits ? session::OpenInput::ofDataset({path}, path)
                                           : session_.open({path}, progress_);
}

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
  if (host_ != nullptr && host_->splits) {
    throw Error(path, "is a dataset, where one batch is needed. Collate some of its rows first.");
  }
  const auto input = host_ != nullptr && host_->dump
                         ? open(path)
                         : session::OpenInput::of(read(path, settings(), progress_));
  noteReadingOf(input);
  return *input.dump;
}

scan::Dataset Console::openDataset(const std::string& path) {
  scan::Dataset dataset = host_ != nullptr && host_->splits
                              ? session_.openDataset(path, *host_->splits, progress_)
                              : session_.openDataset(path, progress_);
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
    // readDump has kept these notes already. The joined dump is to carry only those on the joining.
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
  if (host_ != nullptr) {
    host_->tensors = tensors;
  }
  if (!settings().has(options::output)) {
    return {};
  }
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

void Console::requirePageCanBeWritten() const {
  if (!settings().has(page::htmlOption)) {
    return;
  }
  const std::string path = settings().text(page::htmlOption);
  if (path == "-" || path == settings().text(audit::reportOption)) {
    fail("--html needs a file of its own, as in --html report.html.");
  }
  const formats::OutputFile trial(path, page::pageKind());
}

void Console::writePage(const std::function<std::string(const Context&)>& make) {
  if (host_ != nullptr && host_->wantsPage) {
    host_->page = run(make);
  }
  if (settings().has(page::htmlOption)) {
    formats::OutputFile file(settings().text(page::htmlOption), page::pageKind());
    file.write(run(make));
    file.commit();
  }
}

std::vector<std::string> Console::takeNotes() {
  if (std::optional<std::string> notice = session_.takeNotice()) {
    notes_.push_back(std::move(*notice));
  }
  return std::exchange(notes_, {});
}

void Console::print(std::string_view text) {
  if (host_ != nullptr) {
    host_->printed += text;
    std::ranges::copy(takeNotes(), std::back_inserter(host_->notes));
    return;
  }
  progressLine_.clear();
  for (const std::string& note : takeNotes()) {
    complain(programName, note);
  }
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    fail("The result cannot be printed: {}.", systemReason(errno));
  }
}

}  // namespace batchscope::cli
