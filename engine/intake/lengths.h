#pragma once

// Reads the boundaries of a batch that stores lengths, and no offsets.

#include "engine/intake/offsets.h"

namespace batchscope::intake {

/// Returns whether a batch lists the lengths of several sequences for each of its rows. One length
/// for each row only tells its padding.
bool listsLengths(const Batch& batch, int64_t rows);

/// Sums those lengths into offsets. Negative entries are filler, and are passed over. Without
/// `seq_lens_padded`, what the lengths leave of a row is padding.
Offsets offsetsOfLengths(const Context& context, const Batch& batch, int64_t rows, int64_t width);

}  // namespace batchscope::intake
