#include "kernels/bev/value_faults.h"

#include <algorithm>

#include "kernels/bev/tables.h"
#include "kernels/bev/value_faults.cuh"
#include "kernels/common/rows.h"

namespace batchscope::bev {
namespace {

double storageErrorOf(DType dtype) {
  if (dtype == DType::Float16) {
    return 0x1p-10;
  }
  return dtype == DType::BFloat16 ? 0x1p-7 : 0;
}

/// Float16 loses values below about this size to underflow.
constexpr double halfUnderflow = 1e-7;

/// Returns the error that any element may have. Other dtypes than float16 keep small values, so
/// for them it shrinks with the reference, unless that is all zeros and so has no scale.
double errorFloorOf(DType dtype, double largest) {
  constexpr double floatUnderflow = 1e-30;
  return dtype != DType::Float16 && largest > 0
             ? std::clamp(1e-5 * largest, floatUnderflow, halfUnderflow)
             : halfUnderflow;
}

}  // namespace

Buffer<const uint8_t> flagNonFinite(Device& device, const StoredElements& elements) {
  const Buffer<uint8_t> flags(device, elements.size());
  launch(device, flags.size(), FlagNonFinite{{elements.bytes, elements.dtype}, flags});
  return flags;
}

Buffer<const uint8_t> flagUnnormalised(Device& device, Span<const float> depth,
                                       const Frustum& frustum) {
  const Buffer<uint8_t> flags(device, frustum.pixels());
  launch(device, flags.size(), FlagUnnormalised{depth, frustum, flags});
  return flags;
}

Buffer<const uint8_t> flagLargerThan(Device& device, Span<const double> values, double limit) {
  const Buffer<uint8_t> flags(device, values.size());
  launch(device, flags.size(), FlagLargerThan{values, limit, flags});
  return flags;
}

double largestSize(Device& device, Span<const double> values, Span<const float> others) {
  const Buffer<int64_t> bits = filled(device, 1, 0);
  launchShares(device, values.size(), FindLargestSize{values, others, bits});
  return bitCast<double>(downloadOne(device, bits.span(), 0));
}

Buffer<const uint8_t> findExcesses(Device& device, const StoredElements& supplied,
                                   const Arrangement& arrangement, const ReferenceSums& reference,
                                   const ReferenceSums& slack) {
  const Buffer<const int64_t> index = indexRows(device, reference.rows, 0, arrangement.rows());
  const Buffer<const int64_t> slackIndex =
      slack.rows.empty() ? Buffer<const int64_t>()
                         : indexRows(device, slack.rows, 0, arrangement.rows());
  const double largest = largestSize(device, reference.values);
  const double tightFloor = errorFloorOf(supplied.dtype, largest);
  const Buffer<uint8_t> excesses(device, arrangement.size());
  launchLanes(device, arrangement.lines(), arrangement.lineLength(),
              FindExcesses{{supplied.bytes, supplied.dtype},
                           arrangement,
                           index,
                           reference.values,
                           reference.magnitudes,
                           reference.points,
                           reference.productsPerPoint,
                           largest,
                           storageErrorOf(supplied.dtype),
                           tightFloor,
                           supplied.dtype == DType::BFloat16 ? tightFloor : halfUnderflow,
                           slackIndex,
                           slack.magnitudes,
                           excesses});
  return excesses;
}

}  // namespace batchscope::bev
