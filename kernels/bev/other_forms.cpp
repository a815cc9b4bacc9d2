#include "kernels/bev/other_forms.h"

#include "kernels/bev/other_forms.cuh"

namespace batchscope::bev {

Buffer<const int64_t> cellsOfIndices(Device& device, Span<const int64_t> indices,
                                     const Grid& grid) {
  const Buffer<int64_t> cells(device, indices.size() / 4);
  launch(device, cells.size(), CellOfIndices{indices, grid, cells});
  return cells;
}

Buffer<const int64_t> cellsOfCoordinates(Device& device, Span<const float> coordinates,
                                         const Grid& grid, const GridFrame& frame) {
  const Buffer<int64_t> cells(device, coordinates.size() / 3);
  launch(device, cells.size(),
         CellOfCoordinates{coordinates, grid, frame, cells.size() / grid.samples, cells});
  return cells;
}

LaidOutProducts layOutProducts(Device& device, Span<const float> products, int64_t channels,
                               Span<const int64_t> order, const Segments& samples, int64_t room) {
  const Buffer<float> feat(device, samples.count() * room * channels);
  const Buffer<int64_t> pixels(device, order.size());
  launch(device, feat.size(),
         LayOutProduct{products, channels, order, samples.offsets, room, feat, pixels});
  return {feat, pixels};
}

}  // namespace batchscope::bev
