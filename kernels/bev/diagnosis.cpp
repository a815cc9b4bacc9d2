#include "kernels/bev/diagnosis.h"

#include "kernels/bev/diagnosis.cuh"
#include "kernels/common/marks.h"
#include "kernels/common/rows.h"

namespace batchscope::bev {

Agreement surveyAgreement(Device& device, const ReferenceSums& reference,
                          Span<const float> supplied, Span<const float> marks, float leastMark) {
  const Buffer<RowAgreement> rows(device, reference.rows.size());
  const Buffer<int64_t> channels = filled(device, reference.channels, 0);
  launch(device, rows.size(),
         SurveyRow{reference.values, supplied, marks, leastMark, rows, channels});
  return {rows, channels};
}

Buffer<const float> scaleCameras(Device& device, Span<const float> depth, const Frustum& frustum,
                                 Span<const float> factors) {
  const Buffer<float> scaled(device, depth.size());
  launch(device, scaled.size(), ScaleCamera{depth, frustum.pointsPerImage(), factors, scaled});
  return scaled;
}

Intervals shortened(Device& device, const Intervals& intervals, int64_t cut, int64_t most) {
  const Buffer<int64_t> lengths(device, intervals.size());
  launch(device, lengths.size(), ShortenInterval{intervals.lengths, cut, most, lengths});
  return {intervals.starts, lengths};
}

Buffer<const int64_t> countCoverage(Device& device, Span<const int64_t> cellsHit, const Grid& grid,
                                    const GridFrame& frame, double ringWidth) {
  const Buffer<uint8_t> columns = filledMarks(device, grid.samples * grid.cellsPerLevel(), 0);
  launch(device, cellsHit.size(), FlagColumn{cellsHit, grid, columns});
  const Buffer<int64_t> counts = filled(device, int64_t{2} * coverageRings * coverageSectors, 0);
  launch(device, grid.samples * grid.y, CountCoverage{columns, grid, frame, ringWidth, counts});
  return counts;
}

Buffer<const SeenPoint> projectPoints(Device& device, Span<const float> points, int64_t width,
                                      Span<const Projection> cameras, double imageHeight,
                                      double imageWidth) {
  const Buffer<SeenPoint> seen(device, cameras.size() * (points.size() / width));
  launch(device, seen.size(), ProjectPoint{points, width, cameras, imageHeight, imageWidth, seen});
  return seen;
}

}  // namespace batchscope::bev
