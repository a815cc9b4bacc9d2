#pragma once

// These convert between tensors as users arrange them and the rows that pooling works on. Devices
// agree exactly.

#include <cstdint>

#include "kernels/bev/arrangement.h"
#include "kernels/bev/pooling.h"

namespace batchscope::bev {

/// Spreads the sums into a whole tensor, whose row 0 is row `firstRow` of the sums. All rows of the
/// sums must lie within the tensor.
Buffer<const float> spreadSums(Device& device, const Sums& sums, const Arrangement& arrangement,
                               int64_t firstRow = 0);

/// Returns some rows of a tensor, as float32 and with the channels last.
Buffer<const float> pickRows(Device& device, const StoredElements& tensor,
                             const Arrangement& arrangement, Span<const int64_t> rows);

/// Returns, for each of `count` rows from `firstRow` on, its place among `rows`, or -1.
Buffer<const int64_t> indexRows(Device& device, Span<const int64_t> rows, int64_t firstRow,
                                int64_t count);

/// Returns, for each of `rows`, its place among `keys`, or -1. All rows and keys must be below
/// `count`.
Buffer<const int64_t> placesAmong(Device& device, Span<const int64_t> keys,
                                  Span<const int64_t> rows, int64_t count);

/// Returns the offsets at which some values of the sums would lie in a tensor, in rising order.
/// `values` are indices into a table whose rows are `rows`.
Buffer<const int64_t> offsetsOfValues(Device& device, Span<const int64_t> rows,
                                      Span<const int64_t> values, const Arrangement& arrangement);

}  // namespace batchscope::bev
