#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/core/context.h"
#include "engine/packing/check_summary.h"
#include "engine/packing/pack_summary.h"
#include "engine/packing/slot_values.h"
#include "engine/packing/view_answers.h"
#include "engine/packing/view_figures.h"
#include "engine/packing/view_turns.h"
#include "engine/packing/view_values.h"
#include "kernels/common/pyramid.h"
#include "kernels/common/text_search.h"

namespace batchscope::packing {

struct RowAndColumn {
  int64_t row = 0;
  int64_t column = 0;
};

/// The input rows. A *token* is a flat index into them.
struct SourceRows {
  HostArray<int64_t> offsets;
  int64_t width = 0;       ///< This is the length of the longest row.
  HostArray<int64_t> ids;  ///< It is empty if the rows have no ids.

  /// Each token has a SlotMark, where Trained says that a label asks for the token.
  Pyramid<AnyMarks> marks;

  int64_t rowCount() const { return offsets.size() - 1; }

  int64_t tokenCount() const { return offsets[rowCount()]; }

  IndexRange tokensOfRow(int64_t row) const { return {offsets[row], offsets[row + 1]}; }

  RowAndColumn placeOf(int64_t token) const;
};

/// The norms of a tensor's vectors, which no setting changes.
struct VectorNorms {
  Tensor vectors;
  HostArray<float> norms;
};

/// What only a batch that was packed here has.
struct AsPacked {
  PackSummary summary;
  /// It says why the batch cannot be packed, if it cannot. The batch is then laid out without
  /// splicing.
  std::string refusal;
  HostArray<int32_t> tokenOfSlot;  ///< It is noToken on padding.
  HostArray<int32_t> firstSlots;   ///< Each token starts at this slot.
  HostArray<int64_t> targets;      ///< Each token has this target, as it is stored.
  std::vector<VectorNorms> storedNorms;
};

/// What only a batch that is shown as it was dumped has. Its slots are its tokens.
struct AsDumped {
  CheckSummary summary;
  SlotValues values;
  std::string offsetsName;  ///< It is empty if the batch has no offsets.
  std::string squareMaskName;
  int64_t squareSide = 0;
  std::vector<HostArray<uint8_t>> pairs;  ///< These are the levels that summarisePairs returns.
  bool squareMaskCounts = false;          ///< It is set if the model goes by the square mask.
};

/// A batch with all that views need to draw it at any zoom. It is in host memory, and it holds the
/// slots of all CP ranks.
struct BatchView {
  // Exactly one of `packed` and `dumped` is set.
  std::shared_ptr<const AsPacked> packed;
  std::shared_ptr<const AsDumped> dumped;

  SourceRows source;
  Spans spans;
  CpSplit split;
  int64_t rowWidth = 0;  ///< It is counted in slots. No token attends past its row.
  int64_t shift = 0;     ///< The label at slot t asks for the token at t + shift.

  /// The loss assumes this shift, which a fault may set apart from `shift`.
  int64_t lossShift = 0;

  int64_t ignoreIndex = 0;
  std::vector<Finding> findings;
  std::vector<Unchecked> unchecked;
  std::vector<Stretch> stretches;  ///< They are in rising order.

  // Each of these is empty if the batch lacks it.
  HostArray<int64_t> ids;
  HostArray<int64_t> labels;
  Pyramid<IntegerExtent> positions;
  Pyramid<FloatExtent> norms;

  Pyramid<MarkCounts> marks;  ///< Each slot has a SlotMark.
  ViewFigures figures;

  // Only a batch that is shown as it was dumped has these.
  std::vector<ValueSeries> series;
  std::vector<ShownAnswers> answerSets;
  ShownTurns turns;

  int64_t slotCount() const { return marks.values().size(); }

  bool has(int64_t slot, uint8_t mark) const { return (marks[slot] & mark) != 0; }

  /// Returns the token in a slot, or noToken on padding that packing added.
  int64_t tokenAt(int64_t slot) const { return packed ? packed->tokenOfSlot[slot] : slot; }

  /// Returns a token's first slot. For a token that takes none, that is the slot that it would have
  /// had.
  int64_t firstSlotOf(int64_t token) const { return packed ? packed->firstSlots[token] : token; }

  IndexRange rowAround(int64_t slot) const;

  /// Returns the range from the first slot of these tokens to their last. It is empty if they take
  /// none.
  IndexRange slotsOfTokens(IndexRange tokens) const;

  /// Returns the range from the first token in these slots to the last. It is empty if they are all
  /// added padding.
  IndexRange tokensOfSlots(IndexRange slots) const;

  /// Returns the run of padding, or of a placeholder's vectors, that a slot belongs to. Any other
  /// slot is a run by itself.
  IndexRange runAround(int64_t slot) const;

  /// Returns the slot whose token the model is taught to predict at `slot`, if it is taught any
  /// there.
  std::optional<int64_t> predictedSlot(int64_t slot) const;
};

/// Returns the slots at which these ids begin to follow one another.
HostArray<int64_t> searchIds(const Context& context, const BatchView& view,
                             const std::vector<int64_t>& pattern);

/// Returns the slots in which a text begins.
HostArray<int64_t> searchText(const Context& context, const BatchView& view,
                              const TokenTexts& texts, std::string_view wanted);

}  // namespace batchscope::packing
