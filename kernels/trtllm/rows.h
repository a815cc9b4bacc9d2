#pragma once

// The rows of prompts files and results files. Devices agree exactly.

#include <cstdint>

#include "kernels/device/launch.h"
#include "kernels/trtllm/rows.cuh"

namespace batchscope::trtllm {

struct MeasuredPrompts {
  /// Each is the column of a row's first pad id, or else the width.
  Buffer<const int64_t> lengths;
  Buffer<const uint8_t> marks;  ///< Each id has a TokenMark.
};

/// All rows must have the same width.
MeasuredPrompts measurePrompts(Device& device, const Segments& rows, Span<const int64_t> ids,
                               int64_t padId);

struct MeasuredBeams {
  /// Each counts the tokens before a row's end id, up to `steps`.
  Buffer<const int64_t> generated;
  Buffer<const int64_t> partings;  ///< Each is the step at which a row leaves beam 0, or else -1.
  /// Each id has a TokenMark. A row with a wrong prompt has no strays.
  Buffer<const uint8_t> marks;
};

MeasuredBeams measureBeams(Device& device, const Segments& rows, const BeamRows& beams);

/// Returns the column of each slot. If `onPadding` is given, the slots from a row's length on get
/// that value instead.
Buffer<const int64_t> numberColumns(Device& device, const Segments& rows,
                                    Span<const int64_t> lengths, MaybeId onPadding);

}  // namespace batchscope::trtllm
