#include "kernels/bev/pooling.h"

#include "kernels/bev/pooling.cuh"
#include "kernels/common/rows.cuh"

namespace batchscope::bev {
namespace {

TermsView viewOf(const Terms& terms) {
  return {terms.weightRanks, terms.rowRanks, terms.weights, terms.table, terms.channels};
}

DotTermsView viewOf(const DotTerms& terms) {
  return {terms.leftRanks, terms.rightRanks, terms.left, terms.right, terms.channels};
}

}  // namespace

Sums sumTerms(Device& device, const Groups& groups, const Terms& terms, Accumulation accumulation) {
  const Buffer<float> sums(device, groups.size() * terms.channels);
  if (accumulation == Accumulation::Float16) {
    launchLanes(device, groups.size(), terms.channels,
                SumTerms<RoundToFloat16>{GroupedPoints(groups), viewOf(terms), sums});
  } else {
    launchLanes(device, groups.size(), terms.channels,
                SumTerms<KeepFloat32>{GroupedPoints(groups), viewOf(terms), sums});
  }
  return {groups.keys, terms.channels, sums};
}

ReferenceSums sumTermsExactly(Device& device, const Groups& groups, const Terms& terms) {
  const Buffer<double> sums(device, groups.size() * terms.channels);
  const Buffer<double> magnitudes(device, sums.size());
  launchLanes(device, groups.size(), terms.channels,
              SumTermsExactly{GroupedPoints(groups), viewOf(terms), sums, magnitudes});
  return {groups.keys, terms.channels, sums, magnitudes, countPoints(device, groups)};
}

Buffer<const float> sumTermsByKey(Device& device, Span<const int64_t> keys, const DotTerms& terms,
                                  int64_t size) {
  const Buffer<float> sums(device, size);
  launch(device, size, Fill<float>{0, sums});
  if (terms.left.empty() || terms.right.empty()) {
    return sums;
  }
  const Buffer<float> dots(device, keys.size());
  launch(device, divideRoundingUp(dots.size(), MultiplyRows::points),
         MultiplyRows{viewOf(terms), dots});

  // Sound ranks list no point twice, which spares a sort.
  if (areDistinct(device, keys, size)) {
    launch(device, keys.size(), PlaceDots{keys, dots, sums});
  } else {
    const Groups groups = groupPoints(device, keys);
    launch(device, groups.size(), SumGroupedDots{GroupedPoints(groups), groups.keys, dots, sums});
  }
  return sums;
}

ReferenceSums sumTermsExactly(Device& device, const Groups& groups, const DotTerms& terms) {
  const Buffer<double> sums(device, groups.size());
  const Buffer<double> magnitudes(device, groups.size());
  launch(device, groups.size(),
         SumDotsExactly{GroupedPoints(groups), viewOf(terms), sums, magnitudes});
  return {groups.keys, 1, sums, magnitudes, countPoints(device, groups), terms.channels};
}

}  // namespace batchscope::bev
