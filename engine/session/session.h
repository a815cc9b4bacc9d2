#pragma once

#include <memory>
#include <optional>
#include <string>

#include "engine/scan/split.h"
#include "engine/session/dump_source.h"
#include "engine/session/open.h"
#include "engine/tokenizer/load.h"
#include "kernels/device/device_runner.h"

namespace batchscope::session {

/// A report, with the dump or the dataset that it is about. Other inputs leave both null.
struct Checked {
  CheckReport report;
  std::shared_ptr<const Dump> dump;
  std::shared_ptr<const scan::Dataset> dataset;
};

/// The settings of some work, with the tokenizer and the device that they name. The CLI, the
/// window, the library and the audit all open and check their inputs through one, so they cannot
/// disagree.
///
/// The tokenizer and the device are loaded when they are first needed, and copies of a session
/// share them. Any thread may use a session, but only one at a time may use its device.
class Session {
 public:
  /// `use` says whether `--device auto` may take a free GPU.
  explicit Session(Settings settings = {}, AutoUse use = AutoUse::Cpu);

  /// Returns a session of other settings, which shares the tokenizer and the device of this one
  /// wherever it names the same.
  Session with(Settings settings) const;

  /// Returns a session that uses this tokenizer, or none, whatever the settings name.
  Session withTokenizer(tokenizer::SharedTokenizer loaded) const;

  /// Returns a session whose device another thread can use beside this one's. For it, `auto` is
  /// the CPU.
  Session withOwnDevice() const;

  const Settings& settings() const { return settings_; }

  /// Returns the tokenizer of --tokenizer, or null. Throws Error if it cannot be loaded.
  tokenizer::SharedTokenizer tokenizer(Progress& progress) const;

  /// Returns what the files beside the tokenizer say. Any other source of a setting wins over them.
  Settings modelSettings(Progress& progress) const;

  /// Returns `work(context)`. If the device fails and may be replaced, the work runs again on the
  /// CPU.
  template <class Work>
  auto run(Progress& progress, const Work& work) const {
    return devices_->run([&](Device& device) { return work(Context{device, progress}); });
  }

  std::string deviceDescription() const { return devices_->description(); }

  /// Says, once, why the work has moved to the CPU.
  std::optional<std::string> takeNotice() const { return devices_->takeNotice(); }

  /// See session::open.
  OpenInput open(const Locator& locator, Progress& progress) const {
    return session::open(locator, settings_, progress);
  }

  DumpSource batchesOf(const Dump& dump, Progress& progress) const {
    return {dump, settings_, modelSettings(progress), lexicon(progress)};
  }

  /// Returns the batch that --batch names, or the only one, for a command of that area.
  intake::Batch chosenBatch(const Context& context, const Dump& dump, std::string_view area) const;

  /// Opens the files of a dataset. Throws Error, naming a file.
  scan::Dataset openDataset(const std::string& path, Progress& progress) const;

  /// Does the same for a dataset whose splits are open already.
  scan::Dataset openDataset(const std::string& name, const std::vector<scan::OpenSplit>& splits,
                            Progress& progress) const;

  /// Checks a dataset as `check` does.
  CheckReport checkDataset(const scan::Dataset& dataset, Progress& progress) const;

  /// Checks batches, a dataset, profiling tables or a tree. A run is checked by an audit, a file at
  /// a time. Throws Error, naming the file, if an area refuses a batch or if none applies to any.
  CheckReport check(const Context& context, const OpenInput& input) const;

  /// Checks the batches that a source of that dump has left, and throws as the other `check` does.
  CheckReport check(const Context& context, const Dump& dump, DumpSource& batches) const;

 private:
  struct TokenizerSlot;

  /// Returns the settings that the rows of a dataset are judged with. Throws Error if they do not
  /// fit one.
  Settings settingsForDataset(const std::string& name, Progress& progress) const;

  /// Returns the markers of chats in the vocabulary of the tokenizer, or null without one.
  chat::SharedLexicon lexicon(Progress& progress) const;

  Settings settings_;
  AutoUse use_;
  std::shared_ptr<TokenizerSlot> tokenizer_;
  std::shared_ptr<DeviceRunner> devices_;
};

}  // namespace batchscope::session
