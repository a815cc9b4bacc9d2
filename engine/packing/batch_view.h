#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/core/context.h"
#include "engine/packing/check_summary.h"
#include "engine/packing/pack_summary.h"
#include "engine/packing/slot_values.h"
#include "engine/packing/view_figures.h"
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
  int64_t width = 0;        ///< of the longest
  HostArray<int64_t> ids;   ///< or empty
  Pyramid<AnyMarks> marks;  ///< SlotMark, where Trained says that a label asks for the token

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
  /// Why the batch cannot be packed, if it cannot. It is then laid out without splicing.
  std::string refusal;
  HostArray<int32_t> tokenOfSlot;  ///< noToken on padding
  HostArray<int32_t> firstSlots;   ///< of each token
  HostArray<int64_t> targets;      ///< of each token, as stored
  std::vector<VectorNorms> storedNorms;
};

/// What only a batch that is shown as it was dumped has. Its slots are its tokens.
struct AsDumped {
  CheckSummary summary;
  SlotValues values;
  std::string offsetsName;  ///< empty if it has none
  std::string squareMaskName;
  int64_t squareSide = 0;
  std::vector<HostArray<uint8_t>> pairs;  ///< see summarisePairs
  bool squareMaskCounts = false;          ///< whether the model goes by it
};

/// A batch with all that views need to draw it at any zoom. It is in host memory, and it holds the
/// slots of all CP ranks.
struct BatchView {
  // One of the two is set.
  std::shared_ptr<const AsPacked> packed;
  std::shared_ptr<const AsDumped> dumped;

  SourceRows source;
  Spans spans;
  CpSplit split;
  int64_t rowWidth = 0;   ///< in slots; no token attends past its row
  int64_t shift = 0;      ///< the label at slot t asks for the token at t + shift
  int64_t lossShift = 0;  ///< where the loss takes it to, which a fault may set apart from that
  int64_t ignoreIndex = 0;
  std::vector<Finding> findings;
  std::vector<Unchecked> unchecked;
  std::vector<Stretch> stretches;  ///< rising

  // Each of these is empty if the batch lacks it.
  HostArray<int64_t> ids;
  HostArray<int64_t> labels;
  Pyramid<IntegerExtent> positions;
  Pyramid<FloatExtent> norms;

  Pyramid<MarkCounts> marks;  ///< SlotMark
  ViewFigures figures;

  int64_t slotCount() const { return marks.values().size(); }

  bool has(int64_t slot, uint8_t mark) const { return (marks[slot] & mark) != 0; }

  /// noToken on padding that packing added.
  int64_t tokenAt(int64_t slot) const { return packed ? packed->tokenOfSlot[slot] : slot; }

  /// For a token that takes none, the slot that it would have had.
  int64_t firstSlotOf(int64_t token) const { return packed ? packed->firstSlots[token] : token; }

  IndexRange rowAround(int64_t slot) const;

  /// From the first slot of these tokens to their last. Empty if they take none.
  IndexRange slotsOfTokens(IndexRange tokens) const;

  /// From the first token in these slots to the last. Empty if they are all added padding.
  IndexRange tokensOfSlots(IndexRange slots) const;

  /// The padding, or the vectors of a placeholder, that a slot is one of. Else the slot alone.
  IndexRange runAround(int64_t slot) const;

  /// The slot whose token the model is taught to predict at `slot`, if it is taught any there.
  std::optional<int64_t> predictedSlot(int64_t slot) const;
};

/// The slots at which these ids begin, one after the other.
HostArray<int64_t> searchIds(const Context& context, const BatchView& view,
                             const std::vector<int64_t>& pattern);

/// The slots in which a text begins.
HostArray<int64_t> searchText(const Context& context, const BatchView& view,
                              const TokenTexts& texts, std::string_view wanted);

}  // namespace batchscope::packing
