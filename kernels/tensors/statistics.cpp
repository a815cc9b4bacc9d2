#include "kernels/tensors/statistics.h"

#include "kernels/device/launch.h"

namespace batchscope::tensors {

void addMoments(Device& device, const StoredElements& elements, Moments& moments,
                int64_t firstIndex, double scale) {
  const Buffer<Moments> tiles(device, tileCountOf(elements.size()));
  launch(device, tiles.size(),
         MeasureTile{{elements.bytes, elements.dtype}, firstIndex, scale, tiles});
  mergeTiles(device, tiles, moments);
}

void addSpread(Device& device, const StoredElements& elements, const Moments& moments, double mean,
               Spread& spread, double scale) {
  const double halfWidth = moments.most / 2 - moments.least / 2;
  const Buffer<SumOfSquares> squares(device, tileCountOf(elements.size()));
  const Buffer<uint8_t> bins(device, squares.size() * histogramBins);
  launch(device, squares.size(),
         SpreadTile{.elements = {elements.bytes, elements.dtype},
                    .halfLeast = moments.least / 2,
                    .binsPerHalf = halfWidth > 0 ? histogramBins / halfWidth : 0,
                    .scale = scale,
                    .scaledMean = mean * scale,
                    .squaredDeviations = squares,
                    .bins = bins});

  const Buffer<uint16_t> binsOfStretches(device, bins.size() / tilesPerStretch);
  launchLanes(device, squares.size() / tilesPerStretch, histogramBins,
              AddUpBins{bins, binsOfStretches});
  const Fetch<uint16_t> fetched(device, binsOfStretches);
  mergeTiles(device, squares, spread.squaredDeviations);
  const HostArray<uint16_t>& counts = fetched.get();
  for (int64_t first = 0; first < counts.size(); first += histogramBins) {
    for (int bin = 0; bin < histogramBins; ++bin) {
      spread.bins.at(bin) += counts[first + bin];
    }
  }
}

Buffer<const Moments> measureBlocks(Device& device, const StoredElements& table,
                                    int64_t tableColumns, const BlockGrid& grid) {
  const Buffer<Moments> blocks(device, grid.height() * grid.width());
  launch(device, blocks.size(),
         MeasureBlock{{table.bytes, table.dtype}, tableColumns, grid, blocks});
  return blocks;
}

Buffer<const std::byte> gatherSlice(Device& device, const StoredElements& source, int64_t rows,
                                    int64_t columns, int64_t rowStride, int64_t columnStride) {
  const int64_t elementBytes = sizeOf(source.dtype);
  const Buffer<std::byte> target(device, rows * columns * elementBytes);
  launch(device, rows * columns,
         GatherSlice{source.bytes, elementBytes, columns, rowStride, columnStride, target});
  return target;
}

}  // namespace batchscope::tensors
