#include "kernels/bev/pooling.h"

#include "kernels/bev/pooling.cuh"

namespace batchscope::bev {
namespace {

TermsView viewOf(const Terms& terms) {
  return {terms.weightRanks, terms.rowRanks, terms.weights, terms.table, terms.channels};
}

template <class Real>
void launchDots(Device& device, const Groups& groups, const DotTerms& terms, Span<Real> sums,
                Span<Real> magnitudes) {
  launch(device, groups.size(),
         SumDots<Real>{GroupedPoints(groups), terms.leftRanks, terms.rightRanks, terms.left,
                       terms.right, terms.channels, sums, magnitudes});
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

Sums sumTerms(Device& device, const Groups& groups, const DotTerms& terms) {
  const Buffer<float> sums(device, groups.size());
  launchDots<float>(device, groups, terms, sums, {});
  return {groups.keys, 1, sums};
}

ReferenceSums sumTermsExactly(Device& device, const Groups& groups, const DotTerms& terms) {
  const Buffer<double> sums(device, groups.size());
  const Buffer<double> magnitudes(device, groups.size());
  launchDots<double>(device, groups, terms, sums, magnitudes);
  return {groups.keys, 1, sums, magnitudes, countPoints(device, groups), terms.channels};
}

}  // namespace batchscope::bev
