#include "engine/bev/scene.h"

#include <algorithm>
#include <cmath>

#include "kernels/common/rows.h"
#include "kernels/device/intrinsics.cuh"

namespace batchscope::bev {
namespace {

constexpr int64_t mostCamerasOfScene = 32;

std::vector<pixels::Frame> photosOf(const Context& context, const BevView& view, int64_t sample) {
  constexpr int64_t mostSide = 1600;
  const Frustum& frustum = view.sizes().frustum;
  const Given& given = view.input.photos;
  const auto layout = given ? pixels::stackLayoutOf(given->tensor.shape()) : std::nullopt;
  std::vector<pixels::Frame> photos;
  if (!layout || given->tensor.size() / layout->stepSize() != frustum.images() ||
      frustum.cameras > mostCamerasOfScene) {
    return photos;
  }
  const pixels::Picture all{.tensor = given->tensor,
                            .layout = *layout,
                            .kind = pixels::PictureKind::Video,
                            .steps = frustum.images()};
  for (int64_t camera = 0; camera < frustum.cameras; ++camera) {
    photos.push_back(
        restorePicture(context, all, sample * frustum.cameras + camera, std::nullopt, mostSide));
  }
  return photos;
}

/// Returns a sample's table if there is one for each sample, and it has that many columns.
const NamedTensor* tableOfSample(const std::vector<Given>& tables, const BevView& view,
                                 int64_t sample, int64_t leastColumns) {
  const bool isUsable = std::ssize(tables) == view.sizes().grid.samples &&
                        tables[sample]->tensor.shape()[1] >= leastColumns;
  return isUsable ? tables[sample].get() : nullptr;
}

/// A box is x, y, z, its sizes along those, and its yaw. mmdetection3d's class has z at the bottom,
/// and an info file in the middle.
std::vector<BoxCorners> cornersOfBoxes(const Context& context, const NamedTensor& table) {
  constexpr int64_t mostBoxes = 2000;
  const int64_t width = table.tensor.shape()[1];
  const HostArray<double> values = context.realsOnHost(
      table.tensor.part(0, std::min(table.tensor.shape()[0], mostBoxes) * width));
  const double lowest = table.name.find("gt_bboxes_3d") != std::string::npos ? 0 : -0.5;
  std::vector<BoxCorners> boxes;
  for (int64_t first = 0; first < values.size(); first += width) {
    const HostArray<double> box = values.slice(first, 7);
    BoxCorners corners;
    for (size_t corner = 0; corner < corners.size(); ++corner) {
      const double along = box[3] * (corner % 4 < 2 ? 0.5 : -0.5);
      const double across = box[4] * ((corner + 1) % 4 < 2 ? 0.5 : -0.5);
      corners.at(corner) = {box[0] + along * std::cos(box[6]) - across * std::sin(box[6]),
                            box[1] + along * std::sin(box[6]) + across * std::cos(box[6]),
                            box[2] + box[5] * (corner < 4 ? lowest : lowest + 1)};
    }
    if (box[3] > 0 && std::ranges::all_of(corners, &Vector3::hasFiniteLength)) {
      boxes.push_back(corners);
    }
  }
  return boxes;
}

/// Of a large cloud, points are taken at even steps.
Buffer<const float> thinnedPoints(const Context& context, const Tensor& table) {
  constexpr int64_t mostPoints = 80'000;
  Device& device = context.device;
  Buffer<const float> all = toFloat32(device, context.load(table));
  const int64_t step = divideRoundingUp(table.shape()[0], mostPoints);
  if (step <= 1) {
    return all;
  }
  const HostArray<int64_t> rows = evenOffsets(table.shape()[0] / step - 1, step);
  return gatherRows(device, all.as<const std::byte>(), {},
                    table.shape()[1] * int64_t{sizeof(float)}, upload(device, rows))
      .as<const float>();
}

}  // namespace

Scene sceneOf(const Context& context, const BevView& view, int64_t sample) {
  Device& device = context.device;
  const int64_t cameras = view.sizes().frustum.cameras;
  Scene scene{photosOf(context, view, sample)};
  for (size_t camera = 0; view.rig && camera < scene.photos.size(); ++camera) {
    scene.projections.push_back(
        projectionOf(view.rig->cameras[sample * cameras + static_cast<int64_t>(camera)]));
  }
  if (const NamedTensor* table = tableOfSample(view.input.lidarPoints, view, sample, 3)) {
    const Buffer<const float> points = thinnedPoints(context, table->tensor);
    scene.pointWidth = table->tensor.shape()[1];
    if (!scene.projections.empty()) {
      const std::vector<double>& size = view.input.inputSize.values;
      scene.seen = projectPoints(device, points, scene.pointWidth,
                                 upload(device, scene.projections), size[0], size[1])
                       .download(device);
    }
    scene.points = points.download(device);
  }
  if (const NamedTensor* table = tableOfSample(view.input.boxes, view, sample, 7)) {
    scene.boxes = cornersOfBoxes(context, *table);
  }
  return scene;
}

}  // namespace batchscope::bev
