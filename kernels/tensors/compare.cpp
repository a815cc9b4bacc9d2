#include "kernels/tensors/compare.h"

#include "kernels/device/launch.h"

namespace batchscope::tensors {
namespace {

/// Owns what a Pairs looks at.
class WidenedPairs {
 public:
  WidenedPairs(Device& device, const StoredElements& a, const StoredElements& b,
               Tolerance tolerance) {
    if (isFloat(a.dtype) || isFloat(b.dtype)) {
      a_ = toFloat64(device, a);
      b_ = toFloat64(device, b);
    } else {
      exactA_ = toInt64(device, a);
      exactB_ = toInt64(device, b);
    }
    pairs_ = {a_,       b_, exactA_, exactB_, a.dtype == DType::UInt64, b.dtype == DType::UInt64,
              tolerance};
  }

  const Pairs& pairs() const { return pairs_; }

 private:
  Buffer<const double> a_;
  Buffer<const double> b_;
  Buffer<const int64_t> exactA_;
  Buffer<const int64_t> exactB_;
  Pairs pairs_;
};

}  // namespace

void addDifferences(Device& device, const StoredElements& a, const StoredElements& b,
                    Tolerance tolerance, int64_t firstIndex, Differences& found) {
  const WidenedPairs widened(device, a, b, tolerance);
  const Buffer<Differences> tiles(device, tileCountOf(a.size()));
  launch(device, tiles.size(), CompareTile{widened.pairs(), firstIndex, tiles});
  mergeTiles(device, tiles, found);
}

Buffer<const double> mapDifferences(Device& device, const StoredElements& a,
                                    const StoredElements& b, Tolerance tolerance) {
  const WidenedPairs widened(device, a, b, tolerance);
  const Buffer<double> map(device, a.size());
  launch(device, map.size(), MapDifferences{widened.pairs(), map});
  return map;
}

}  // namespace batchscope::tensors
