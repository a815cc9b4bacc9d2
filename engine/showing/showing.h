// Chooses and prepares the few sequences of an input that a person is to read.
#pragma once

#include <functional>

#include "engine/packing/transcript.h"
#include "engine/session/session.h"

namespace batchscope::showing {

/// One batch, or one row of a dataset.
struct Shown {
  bool hasText() const { return view.dumped != nullptr; }

  /// Returns a sequence under the numbers that its input has for it.
  packing::Transcript transcriptOf(int64_t sequence, const tokenizer::Tokenizer* tokenizer,
                                   IndexRange within = packing::allSlots) const;

  BatchReport report;
  packing::BatchView view;  ///< It is empty for a batch without ids.
  std::vector<int64_t> sequences;
  std::optional<int64_t> rowInDataset;
};

/// All that `show` prints.
struct Showing {
  std::string source;
  BatchReport report;
  std::vector<Shown> batches;  ///< A dump has one, and a dataset one for each row that is shown.
  std::string leftOut;         ///< It says what is not shown, or it is empty.
};

/// Without --row, only so many sequences are for people to read.
inline constexpr size_t mostShown = 16;

/// Shows all sequences that --row and --sequence choose, given the report on the batch.
Shown shownOf(const Context& context, const intake::Batch& batch, BatchReport report);

/// Keeps a few sequences in their order, and takes those at fault first. Returns how many it has
/// dropped.
int64_t keepFew(Shown& shown, size_t most = mostShown);

/// Shows the batch that --batch chooses. Throws Error, naming the file, if it has no ids.
Showing showDump(const Context& context, const session::Session& session, const Dump& dump,
                 bool wantsAll);

/// Looks at no more than a thousand rows, so that it answers at once.
Showing showSplit(const Context& context, const scan::SharedSplit& split, const Settings& settings,
                  bool wantsAll);

}  // namespace batchscope::showing
