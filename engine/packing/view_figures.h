#pragma once

// The figures of each sequence and of each CP rank.

#include <vector>

#include "engine/core/cp_split.h"
#include "engine/packing/spans.h"
#include "kernels/device/buffer.h"

namespace batchscope::packing {

struct RankLoad {
  int64_t tokens = 0;
  int64_t trained = 0;
  /// It counts the pairs of a query and a key that it sees, under causal attention.
  int64_t attention = 0;
};

struct LengthHistogram {
  int64_t binWidth = 1;  ///< The first bin starts at 0.
  std::vector<int64_t> counts;
  int64_t shortest = 0;
  int64_t median = 0;
  int64_t longest = 0;
};

struct ViewFigures {
  HostArray<int64_t> spanOfSequence;

  // Each of these has a count for each span.
  HostArray<int64_t> trained;
  HostArray<int64_t> offenders;

  LengthHistogram histogram;
  std::vector<RankLoad> ranks;  ///< It is empty if cp is 1.
};

/// `marks` has the SlotMark of each slot.
ViewFigures figuresOf(Device& device, Span<const uint8_t> marks, const Spans& spans,
                      const CpSplit& split);

}  // namespace batchscope::packing
