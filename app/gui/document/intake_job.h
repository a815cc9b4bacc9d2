#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/gui/document/origin.h"
#include "engine/core/context.h"
#include "engine/core/finding.h"
#include "engine/intake/batch.h"
#include "engine/tokenizer/load.h"

namespace batchscope::gui {

struct BatchEntry {
  std::string name;
  std::optional<Severity> worst;  ///< of its findings
};

/// What intake made of a dump.
struct IntakeResult {
  tokenizer::SharedTokenizer tokenizer;
  std::vector<BatchEntry> batches;
  std::shared_ptr<const intake::Batch> batch;
  Settings settings;  ///< those that it was made with
  /// Settings that were done without, so that there is something to see.
  std::vector<std::pair<const Option*, std::string>> refused;
};

/// Loads the tokenizer, checks all batches if there are several, and makes one of them: that of
/// --batch, else the one that is open, else the first with an error. `earlier` lends its tokenizer,
/// and if it has a batch, that is of this very dump.
IntakeResult runIntake(const Context& context, const Origin& origin, const Dump& dump,
                       const Settings& settings, const IntakeResult& earlier);

}  // namespace batchscope::gui
