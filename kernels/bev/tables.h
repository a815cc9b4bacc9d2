#pragma once

// Between tensors as users arrange them and the rows that pooling works on. Devices agree exactly.

#include <cstdint>

#include "kernels/bev/arrangement.h"
#include "kernels/bev/pooling.h"

namespace batchscope::bev {

/// A whole tensor. Its row 0 is row `firstRow` of the sums, none of whose rows may lie outside it.
Buffer<const float> spreadSums(Device& device, const Sums& sums, const Arrangement& arrangement,
                               int64_t firstRow = 0);

/// Some rows of a tensor, as float32 and with the channels last.
Buffer<const float> pickRows(Device& device, const StoredElements& tensor,
                             const Arrangement& arrangement, Span<const int64_t> rows);

/// For each of `count` rows from `firstRow` on, its place among `rows`, or -1.
Buffer<const int64_t> indexRows(Device& device, Span<const int64_t> rows, int64_t firstRow,
                                int64_t count);

/// For each of `rows`, its place among `keys`, or -1. All are below `count`.
Buffer<const int64_t> placesAmong(Device& device, Span<const int64_t> keys,
                                  Span<const int64_t> rows, int64_t count);

/// Where some values of the sums would lie in a tensor, in rising order.
Buffer<const int64_t> offsetsOfValues(Device& device, Span<const int64_t> rows,
                                      Span<const int64_t> values, const Arrangement& arrangement);

}  // namespace batchscope::bev
