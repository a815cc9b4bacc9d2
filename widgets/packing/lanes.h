#pragma once

// The lanes of a packed batch. Each refers to its view, which must outlive it.

#include <span>

#include "engine/packing/packed_view.h"
#include "engine/tokenizer/tokenizer.h"
#include "widgets/common/lane.h"

namespace batchscope::widgets {

Lane offsetsLane(const packing::PackedView& view);
Lane sequenceLane(const packing::PackedView& view);
Lane rankLane(const packing::PackedView& view);

Lane tokenLane(const packing::PackedView& view, const tokenizer::Tokenizer* tokenizer);
Lane labelLane(const packing::PackedView& view, const tokenizer::Tokenizer* tokenizer);

Lane positionLane(const packing::PackedView& view);
Lane normLane(const packing::PackedView& view);

/// Pointers at findings and search hits, along the bottom of the frame.
void paintPointers(const LaneFrame& frame, const packing::PackedView& view,
                   std::span<const int64_t> hits);

/// Fades the slots of all CP ranks but the chosen one, where their chunks are wide enough to tell.
void veilOtherRanks(const LaneFrame& frame, const packing::PackedView& view);

}  // namespace batchscope::widgets
