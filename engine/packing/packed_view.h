#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/core/context.h"
#include "engine/intake/batch.h"
#include "engine/packing/pack_summary.h"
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
  int64_t width = 0;  ///< of the longest
  HostArray<int64_t> ids;
  HostArray<int64_t> targets;  ///< as stored, before any mask
  Pyramid<AnyMarks> marks;     ///< TokenMark
  HostArray<int32_t> firstSlots;

  int64_t rowCount() const { return offsets.size() - 1; }

  IndexRange tokensOfRow(int64_t row) const { return {offsets[row], offsets[row + 1]}; }

  RowAndColumn placeOf(int64_t token) const;
};

/// The norms of a tensor's vectors, which no setting changes.
struct VectorNorms {
  Tensor vectors;
  HostArray<float> norms;
};

/// A packed batch with all that views need to draw it at any zoom. It is in host memory, and it
/// holds the slots of all CP ranks.
struct PackedView {
  PackSummary summary;
  SourceRows source;
  int64_t ignoreIndex = 0;
  /// Why the batch cannot be packed, if it cannot. It is then laid out without splicing.
  std::string refusal;

  HostArray<int64_t> ids;
  HostArray<int64_t> labels;
  HostArray<int32_t> tokenOfSlot;    ///< noToken on padding
  Pyramid<MarkCounts> marks;         ///< SlotMark
  Pyramid<IntegerExtent> positions;  ///< empty in BSHD
  Pyramid<FloatExtent> norms;        ///< empty in ids-only mode
  std::vector<VectorNorms> storedNorms;

  int64_t slotCount() const { return ids.size(); }

  /// From the first slot of these tokens to their last. Empty if they take none.
  IndexRange slotsOfTokens(IndexRange tokens) const;

  /// From the first token in these slots to the last. Empty if they are all padding.
  IndexRange tokensOfSlots(IndexRange slots) const;

  /// The slot whose token the model is taught to predict at `slot`, if it is taught any there.
  std::optional<int64_t> predictedSlot(int64_t slot) const;
};

/// Packs a batch for looking at. `previous`, if given, lends what it knows of the same tensors.
/// Throws Error if nothing can be drawn of it.
PackedView packForView(const Context& context, const intake::Batch& batch,
                       const PackedView* previous = nullptr);

/// The slots at which these ids begin, one after the other.
HostArray<int64_t> searchIds(const Context& context, const PackedView& view,
                             const std::vector<int64_t>& pattern);

/// The slots in which a text begins.
HostArray<int64_t> searchText(const Context& context, const PackedView& view,
                              const TokenTexts& texts, std::string_view wanted);

}  // namespace batchscope::packing
