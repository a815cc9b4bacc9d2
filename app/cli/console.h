#pragma once

#include <string>
#include <vector>

#include "app/cli/terminal.h"
#include "app/common/command_line.h"
#include "app/common/program.h"
#include "engine/core/options.h"
#include "engine/core/text.h"
#include "engine/report/findings_text.h"
#include "engine/session/session.h"

namespace batchscope::cli {

inline constexpr std::string_view programName = "batchscope-cli";

/// A program that runs a command in its own process, as Python does, supplies this in the place of
/// files and a terminal. The command's output is stored here too.
struct Host {
  /// One of these may stand for the first operand, which then only names it.
  std::optional<Dump> dump;
  std::optional<std::vector<scan::OpenSplit>> splits;
  Styles styles;
  Progress::Listener listener;
  bool wantsPage = false;

  std::string printed;
  std::string page;
  std::vector<std::string> notes;
  std::vector<NamedTensor> tensors;
};

/// The operands, the session and the output that a command works with.
class Console {
 public:
  explicit Console(Invocation invocation);

  Console(session::Session session, std::vector<std::string> operands, Host& host);

  const session::Session& session() const { return session_; }

  const Settings& settings() const { return session_.settings(); }

  const std::string& operand(size_t index) const { return operands_.at(index); }

  const std::vector<std::string>& operands() const { return operands_; }

  bool wantsJson() const { return settings().isOn(options::json); }

  bool wantsTensors() const { return host_ != nullptr || settings().has(options::output); }

  const Styles& styles() const { return styles_; }

  Progress& progress() { return progress_; }

  /// Keeps a note for standard error, to be printed once the command has succeeded.
  void note(std::string text) { notes_.push_back(std::move(text)); }

  /// Keeps the notes on the reading of an input.
  void noteReadingOf(const session::OpenInput& input);

  /// Reads a path as a dump, after making sure that -o would not replace it.
  Dump readDump(const std::string& path, decltype(session::readDump)* read = session::readDump);

  bool isDataset(const std::string& path) const;

  /// Opens a path as whatever it is.
  session::OpenInput open(const std::string& path);

  /// Opens a dataset, and keeps the notes on its reading.
  scan::Dataset openDataset(const std::string& path);

  /// Reads the operands as the shards of one context-parallel group, and joins them.
  Dump joinOperands();

  /// Writes the tensors and numbers of a dump to the path of -o, and notes what that leaves out.
  std::string writeOutput(const Dump& dump);

  /// Returns the tokenizer of --tokenizer, or null.
  tokenizer::SharedTokenizer tokenizer() { return session_.tokenizer(progress_); }

  /// Returns `work(context)`, from the CPU if the chosen device fails and may be replaced.
  template <class Work>
  auto run(const Work& work) {
    return session_.run(progress_, work);
  }

  /// Returns `work(context, batch)` for the batch of the dump that --batch chooses. Any Error of it
  /// names the file.
  template <class Work>
  auto runOnBatch(const Dump& dump, std::string_view area, const Work& work) {
    return run([&](const Context& context) {
      return aboutFile(dump.source,
                       [&] { return work(context, session_.chosenBatch(context, dump, area)); });
    });
  }

  std::string deviceDescription() const { return session_.deviceDescription(); }

  /// Writes to the path of -o, and returns lines that say what was written.
  std::string writeOutput(const std::vector<NamedTensor>& tensors);

  /// Throws Error if --html names a file that may not be replaced, so that no work is done in vain.
  void requirePageCanBeWritten() const;

  /// Makes the page and writes it, if --html asks for one.
  void writePage(const std::function<std::string(const Context&)>& make);

  /// Returns the notes that have not been printed, and forgets them.
  std::vector<std::string> takeNotes();

  /// Prints a command's whole result. Notes wait until here, so that a refusal is one message.
  void print(std::string_view text);

  /// Prints a result so that it ends in exactly one line feed.
  void printTrimmed(std::string_view text) { print(std::string(trimmed(text)) + "\n"); }

 private:
  std::vector<std::string> operands_;
  session::Session session_;
  Styles styles_;
  ProgressLine progressLine_;
  Progress progress_;
  std::vector<std::string> notes_;
  Host* host_ = nullptr;
};

}  // namespace batchscope::cli
