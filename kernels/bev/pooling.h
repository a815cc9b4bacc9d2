#pragma once

// These compute the sums of pooling and of its gradients. Each starts at +0 and takes its terms one
// by one, so devices and thread counts agree bit for bit. There is no array of points by channels.

#include <cstdint>

#include "kernels/bev/ranks.h"

namespace batchscope::bev {

/// The term of point p in channel c is `weights[weightRanks[p]] * table[rowRanks[p]][c]`.
struct Terms {
  Buffer<const int64_t> weightRanks;
  Buffer<const int64_t> rowRanks;
  Buffer<const float> weights;
  Buffer<const float> table;
  int64_t channels = 0;
};

/// The term of point p is the dot product of `left[leftRanks[p]]` and `right[rightRanks[p]]`.
struct DotTerms {
  Buffer<const int64_t> leftRanks;
  Buffer<const int64_t> rightRanks;
  Buffer<const float> left;
  Buffer<const float> right;
  int64_t channels = 0;
};

/// Some rows of a table whose other rows are zero.
struct Sums {
  Buffer<const int64_t> rows;  ///< These are the numbers of the rows, in rising order.
  int64_t channels = 0;
  Buffer<const float> values;
};

/// Sums in float64, with what it takes to bound the rounding errors of other precisions.
struct ReferenceSums {
  Buffer<const int64_t> rows;
  int64_t channels = 0;
  Buffer<const double> values;
  Buffer<const double> magnitudes;  ///< Each is the sum of the absolute products of a value.
  Buffer<const int64_t> points;     ///< It counts the points of each row.
  int64_t productsPerPoint = 1;
};

enum class Accumulation : uint8_t { Float32, Float16 };

Sums sumTerms(Device& device, const Groups& groups, const Terms& terms,
              Accumulation accumulation = Accumulation::Float32);
ReferenceSums sumTermsExactly(Device& device, const Groups& groups, const Terms& terms);

/// Returns `size` sums. Each point's term is added to the sum that its key names, and a point with
/// a negative key is left out.
Buffer<const float> sumTermsByKey(Device& device, Span<const int64_t> keys, const DotTerms& terms,
                                  int64_t size);
ReferenceSums sumTermsExactly(Device& device, const Groups& groups, const DotTerms& terms);

}  // namespace batchscope::bev
