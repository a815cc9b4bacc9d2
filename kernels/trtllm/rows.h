#pragma once

// The rows of prompts files and results files. Devices agree exactly.

#include <cstdint>

#include "kernels/device/launch.h"
#include "kernels/trtllm/rows.cuh"

namespace batchscope::trtllm {

struct MeasuredPrompts {
  Buffer<const int64_t> lengths;  ///< the column of each row's first pad id, or the width
  Buffer<const uint8_t> marks;    ///< TokenMark
};

/// The rows are of one width.
MeasuredPrompts measurePrompts(Device& device, const Segments& rows, Span<const int64_t> ids,
                               int64_t padId);

struct MeasuredBeams {
  Buffer<const int64_t> generated;  ///< the tokens before each row's end id, at most `steps`
  Buffer<const int64_t> partings;   ///< the step at which each row leaves beam 0, or -1
  Buffer<const uint8_t> marks;      ///< TokenMark; a row with a wrong prompt has no strays
};

MeasuredBeams measureBeams(Device& device, const Segments& rows, const BeamRows& beams);

/// Each slot's column; from its row's length on, `onPadding` if that is given.
Buffer<const int64_t> numberColumns(Device& device, const Segments& rows,
                                    Span<const int64_t> lengths, MaybeId onPadding);

}  // namespace batchscope::trtllm
