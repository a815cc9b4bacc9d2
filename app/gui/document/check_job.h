#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/session/session.h"

namespace batchscope::gui {

/// One of a dump's batches, and its one check.
struct BatchEntry {
  std::string name;
  std::shared_ptr<const BatchReport> report;  ///< It is null if the batch cannot be made.

  /// Returns the severity of the worst finding. A batch that cannot be made or checked counts as an
  /// error, and opening it says why.
  std::optional<Severity> worst() const;

  /// Returns what was judged. A batch that cannot be made or checked is never judged whole.
  Coverage coverage() const;
};

/// What the window keeps of a dump under its present settings. Every view is built from this.
struct CheckedDump {
  /// Returns whether a quick check has left rules out.
  bool isPartial() const;

  tokenizer::SharedTokenizer tokenizer;
  Settings ofModel;  ///< What the files beside the tokenizer say.
  std::vector<BatchEntry> batches;
  std::shared_ptr<const intake::Batch> batch;  ///< This batch is the open one.
  std::shared_ptr<const BatchReport> report;   ///< This is the report on the open batch.
  Settings settings;                           ///< The dump was checked with these.
  /// These settings had to be left out so that there is something to see. Each has its reason.
  std::vector<std::pair<const Option*, std::string>> refused;
};

/// Returns those of the `carried` options for which the dump stores a value of its own.
OptionList optionsOfDumpAmong(const Context& context, const session::Session& session,
                              const Dump& dump, const OptionList& carried);

/// Loads the tokenizer, checks each batch once, and opens one of them: that of --batch, else the
/// one that is open, else the first with an error. Without a dump it only loads the tokenizer. If
/// `earlier` has a batch, it must come from the same dump, and its reports are reused where they
/// still hold. A quick check may leave out the rules that read much data.
CheckedDump checkForWindow(const Context& context, session::Session session,
                           const session::Locator& locator, const Dump* dump,
                           const CheckedDump& earlier, bool isQuick);

}  // namespace batchscope::gui
