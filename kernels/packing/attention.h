#pragma once

// These find out what a stored square mask lets each slot see. Devices agree exactly.

#include <cstdint>
#include <vector>

#include "kernels/device/launch.h"
#include "kernels/packing/marks.h"

namespace batchscope::packing {

struct SquareMaskOnSpans {
  Span<const uint8_t> sees;  ///< It has a square for each row, or one for all rows.
  int64_t side = 0;
  Span<const uint8_t> facts;  ///< Each slot has an intake::SlotFact.
  Span<const int64_t> spanOffsets;
};

/// Returns, for each real slot, the first real slot of another span that it sees, or INT64_MAX if
/// there is none.
Buffer<const int64_t> findCrossings(Device& device, const SquareMaskOnSpans& mask);

/// Lists the slots that can see the next token, which they are trained to predict. The label at
/// slot t asks for the token at t + shift.
Buffer<const int64_t> listSeenLabels(Device& device, const SquareMaskOnSpans& mask, int64_t shift);

/// Returns squares of PairMark, one for each row, at ever coarser levels. An entry of level n has
/// the marks of 2^n by 2^n pairs.
std::vector<HostArray<uint8_t>> summarisePairs(Device& device, const SquareMaskOnSpans& mask);

}  // namespace batchscope::packing
