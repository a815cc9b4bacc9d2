#pragma once

// The lanes of a packed batch. Each refers to its view, which must outlive it.

#include <span>

#include "engine/packing/batch_view.h"
#include "engine/tokenizer/tokenizer.h"
#include "widgets/common/lane.h"
#include "widgets/pixels/picture_store.h"

namespace batchscope::widgets {

Lane offsetsLane(const packing::BatchView& view);
Lane sequenceLane(const packing::BatchView& view);
Lane visionLane(const packing::BatchView& view, PictureStore& pictures);
Lane rankLane(const packing::BatchView& view);

Lane tokenLane(const packing::BatchView& view, const tokenizer::Tokenizer* tokenizer);
Lane labelLane(const packing::BatchView& view, const tokenizer::Tokenizer* tokenizer);

Lane positionLane(const packing::BatchView& view);
Lane normLane(const packing::BatchView& view);
Lane seriesLane(const packing::ValueSeries& series);

/// Paints a band along the top of the frame, over each offender.
void paintOffenders(const LaneFrame& frame, const packing::BatchView& view);

/// Paints pointers at findings, search hits, NaN and Inf, along the bottom of the frame.
void paintPointers(const LaneFrame& frame, const packing::BatchView& view,
                   std::span<const int64_t> hits);

/// Fades the slots of all CP ranks but the chosen one, where their chunks are wide enough to tell.
void veilOtherRanks(const LaneFrame& frame, const packing::BatchView& view);

}  // namespace batchscope::widgets
