#include "kernels/bev/bags.h"

#include "kernels/bev/bags.cuh"
#include "kernels/common/rows.h"
#include "kernels/device/algorithms.h"

namespace batchscope::bev {

Bags makeBags(Device& device, const Groups& groups, Span<const int64_t> weightRanks,
              Span<const int64_t> rowRanks, int64_t firstKey, int64_t rows) {
  const Buffer<int64_t> offsets = filled(device, rows + 1, 0);
  launch(device, groups.size(),
         SizeBags{groups.keys, countPoints(device, groups), firstKey, offsets});
  exclusiveSum(device, offsets);
  const HostArray<int64_t> onHost = offsets.download(device);

  const Buffer<TermRanks> terms(device, onHost[rows]);
  launch(device, groups.size(),
         FillBags{GroupedPoints(groups), groups.keys, firstKey, weightRanks, rowRanks, offsets,
                  terms});
  return {onHost, terms.download(device)};
}

Buffer<const float> poolBags(Device& device, const Bags& bags, Span<const float> weights,
                             Span<const float> table, const Arrangement& arrangement) {
  const Buffer<float> tensor(device, arrangement.size());
  launchLanes(device, arrangement.rows(), arrangement.channels(),
              PoolBags{upload(device, bags.offsets), upload(device, bags.terms), weights, table,
                       arrangement, tensor});
  return tensor;
}

}  // namespace batchscope::bev
