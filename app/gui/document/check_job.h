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

  /// A batch that cannot be made or checked counts as an error. Opening it says why.
  std::optional<Severity> worst() const;
};

/// What the window keeps of a dump under its present settings. Every view is built from this.
struct CheckedDump {
  tokenizer::SharedTokenizer tokenizer;
  std::vector<BatchEntry> batches;
  std::shared_ptr<const intake::Batch> batch;  ///< The one that is open.
  std::shared_ptr<const BatchReport> report;   ///< The report on that one.
  Settings settings;                           ///< Those that it was checked with.
  /// Settings that had to be done without, so that there is something to see, and why.
  std::vector<std::pair<const Option*, std::string>> refused;
};

/// Loads the tokenizer, checks each batch once, and opens one of them: that of --batch, else the
/// one that is open, else the first with an error. Without a dump it only loads the tokenizer. If
/// `earlier` has a batch, it must be of this very dump, and lends its reports where they still
/// hold.
CheckedDump checkForWindow(const Context& context, session::Session session,
                           const session::Locator& locator, const Dump* dump,
                           const CheckedDump& earlier);

}  // namespace batchscope::gui
