#include "kernels/bev/geometry.h"

#include <algorithm>
#include <cmath>

#include "kernels/bev/geometry.cuh"
#include "kernels/common/marks.h"
#include "kernels/common/rows.h"
#include "kernels/device/algorithms.h"

namespace batchscope::bev {
namespace {

/// Keeps a rig's arrays on a device.
class UploadedRig {
 public:
  UploadedRig(Device& device, const Rig& rig)
      : cameras_(upload(device, rig.cameras)),
        us_(upload(device, rig.us)),
        vs_(upload(device, rig.vs)),
        depths_(upload(device, rig.depths)),
        view_{rig.frustum, rig.grid, rig.frame, cameras_, us_, vs_, depths_} {}

  const RigView& view() const { return view_; }

 private:
  Buffer<const Camera> cameras_;
  Buffer<const double> us_;
  Buffer<const double> vs_;
  Buffer<const double> depths_;
  RigView view_;
};

}  // namespace

PlacedPoints placePoints(Device& device, const Rig& rig) {
  const UploadedRig uploaded(device, rig);
  const Buffer<int64_t> cells(device, rig.frustum.points());
  const Buffer<uint8_t> marks(device, cells.size());
  double reach = 1;
  for (const double depth : rig.depths) {
    reach = std::max(reach, std::abs(depth));
  }
  const int64_t pixels = rig.frustum.images() * rig.frustum.pixelsPerImage();
  const Buffer<double> rays(device, RayTable::rows * pixels);
  launch(device, pixels, TraceRay{uploaded.view(), reach, rays});
  launchLanes(device, rig.frustum.images() * rig.frustum.bins, rig.frustum.pixelsPerImage(),
              PlacePoints{uploaded.view(), reach, rays, cells, marks});
  return {cells, marks};
}

Ranks ranksOf(Device& device, const Frustum& frustum, const PlacedPoints& placed) {
  const Sorted sorted =
      sortedBy(device, placed.cells, listMarked(device, placed.marks, FrustumMark::kept));
  const Buffer<int64_t> pixels(device, sorted.indices.size());
  launch(device, pixels.size(), FindPixels{frustum, sorted.indices, pixels});
  return {sorted.indices, pixels, sorted.keys};
}

Buffer<const uint8_t> flagMisplaced(Device& device, const Rig& rig, const Ranks& ranks,
                                    double drift) {
  const UploadedRig uploaded(device, rig);
  const Buffer<uint8_t> flags(device, ranks.size());
  launch(device, flags.size(),
         FlagMisplaced{uploaded.view(), ranks.depth, ranks.bev, drift, flags});
  return flags;
}

Ranks candidatesOnBorders(Device& device, const Rig& rig, double drift) {
  const UploadedRig uploaded(device, rig);
  const Buffer<int64_t> offsets(device, rig.frustum.points() + 1);
  launch(device, offsets.size(), CountCandidates{uploaded.view(), drift, offsets});
  exclusiveSum(device, offsets);
  const int64_t count = downloadOne(device, offsets.span(), offsets.size() - 1);
  const Buffer<int64_t> points(device, count);
  const Buffer<int64_t> pixels(device, count);
  const Buffer<int64_t> cells(device, count);
  launchRagged(device, {offsets, count},
               ListCandidate{uploaded.view(), drift, points, pixels, cells});
  return {points, pixels, cells};
}

Buffer<const int64_t> countInSidePlane(Device& device, const Rig& rig, int64_t sample,
                                       Span<const uint8_t> isOn, const SidePlane& plane) {
  const UploadedRig uploaded(device, rig);
  const Buffer<int64_t> counts = filled(device, plane.rows * plane.columns * fateCount, 0);
  launch(device, rig.frustum.pointsPerSample(),
         CountInSidePlane{uploaded.view(), sample, isOn, plane, counts});
  return counts;
}

}  // namespace batchscope::bev
