#pragma once

#include <string>
#include <vector>

#include "app/cli/terminal.h"
#include "app/common/command_line.h"
#include "app/common/program.h"
#include "engine/core/context.h"
#include "engine/core/dump.h"
#include "engine/core/options.h"
#include "engine/core/text.h"
#include "engine/tokenizer/load.h"
#include "kernels/device/device_runner.h"

namespace batchscope::cli {

inline constexpr std::string_view programName = "batchscope-cli";

/// What a command has to work with.
class Console {
 public:
  explicit Console(Invocation invocation);

  const Settings& settings() const { return invocation_.settings; }

  const std::string& operand(size_t index) const { return invocation_.operands.at(index); }

  const std::vector<std::string>& operands() const { return invocation_.operands; }

  bool wantsJson() const { return settings().isOn(options::json); }

  const Styles& styles() const { return styles_; }

  Progress& progress() { return progress_; }

  /// For stderr, once the command has succeeded.
  void note(std::string text) { notes_.push_back(std::move(text)); }

  Dump readDump(const std::string& path);

  /// That of --tokenizer, or null.
  const tokenizer::SharedTokenizer& tokenizer();

  /// What the files beside it say.
  Settings tokenizerSettings() { return tokenizer() ? tokenizer()->settings : Settings(); }

  /// Returns `work(context)`, from the CPU if the chosen device fails and may be replaced.
  template <class Work>
  auto run(const Work& work) {
    return devices_.run([&](Device& device) { return work(Context{device, progress_}); });
  }

  std::string deviceDescription() { return devices_.description(); }

  /// Writes to the path of -o, and returns lines that say what was written.
  std::string writeOutput(const std::vector<NamedTensor>& tensors);

  /// Prints a command's whole result. Notes wait until here, so that a refusal is one message.
  void print(std::string_view text);

  /// The same, ending in exactly one line feed.
  void printTrimmed(std::string_view text) { print(std::string(trimmed(text)) + "\n"); }

 private:
  Invocation invocation_;
  Styles styles_;
  ProgressLine progressLine_;
  Progress progress_;
  DeviceRunner devices_;
  std::vector<std::string> notes_;
  tokenizer::SharedTokenizer tokenizer_;
};

}  // namespace batchscope::cli
