#pragma once

// A *bag* lists the terms of one row of a result. With the bags made once, pooling is a single
// pass. The sums are those of sumTerms, bit for bit, on every device.

#include <cstdint>

#include "kernels/bev/arrangement.h"
#include "kernels/bev/ranks.h"

namespace batchscope::bev {

struct TermRanks {
  int32_t weight;
  int32_t row;
};

/// The bags are kept in host memory, so that they outlast a change of the device.
struct Bags {
  HostArray<int64_t> offsets;  ///< The terms of row r lie from `offsets[r]` to `offsets[r + 1]`.
  HostArray<TermRanks> terms;
};

/// Makes a bag for each of `rows` keys from `firstKey` on. The keys of all groups must lie in that
/// range.
Bags makeBags(Device& device, const Groups& groups, Span<const int64_t> weightRanks,
              Span<const int64_t> rowRanks, int64_t firstKey, int64_t rows);

/// Returns a whole tensor, with a row for each bag. A term adds `weights[weight] * table[row]`.
Buffer<const float> poolBags(Device& device, const Bags& bags, Span<const float> weights,
                             Span<const float> table, const Arrangement& arrangement);

}  // namespace batchscope::bev
