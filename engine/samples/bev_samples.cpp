#include "engine/samples/bev_samples.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "engine/bev/compute.h"
#include "engine/intake/intake.h"
#include "engine/samples/made_tensors.h"
#include "engine/samples/street.h"
#include "kernels/device/cpu_device.h"

namespace batchscope::samples {
namespace {

struct Mount {
  double heading;  ///< It is in degrees.
  bev::Vector3 position;
  double focalLength;  ///< It is in pixels of the input image.
};

constexpr std::array<Mount, 6> soundMounts{{{55, {1.5, 0.5, 1.9}, 520},
                                            {0, {1.7, 0, 1.9}, 520},
                                            {-55, {1.5, -0.5, 1.9}, 520},
                                            {110, {0.2, 0.5, 1.9}, 520},
                                            {180, {-0.8, 0, 1.9}, 350},
                                            {-110, {0.2, -0.5, 1.9}, 520}}};

constexpr double imageHeight = 256;
constexpr double imageWidth = 704;
constexpr double horizonRow = 52;
constexpr double nearestDepth = 1;
constexpr double depthStep = 0.5;
constexpr bev::Frustum rigFrustum{1, soundMounts.size(), 64, 32, 88};

/// A camera looks along its z, and its y points down.
bev::Matrix3 rotationOf(const Mount& mount) {
  const double angle = mount.heading * std::numbers::pi / 180;
  return {
      {std::sin(angle), 0, std::cos(angle)}, {-std::cos(angle), 0, std::sin(angle)}, {0, -1, 0}};
}

Sighting sightingOf(const bev::FrustumPlace& pixel) {
  const Mount& mount = soundMounts.at(pixel.image);
  const double u = static_cast<double>(pixel.column) * (imageWidth - 1) / (rigFrustum.columns - 1);
  const double v = static_cast<double>(pixel.row) * (imageHeight - 1) / (rigFrustum.rows - 1);
  return lookAlong(mount.position,
                   rotationOf(mount) * bev::Vector3{(u - imageWidth / 2) / mount.focalLength,
                                                    (v - horizonRow) / mount.focalLength, 1});
}

/// Returns how far a predicted depth may be off. On the ground this grows with the distance, since
/// the rows of pixels lie ever further apart.
double spreadOf(const Sighting& sighting) {
  return sighting.leaves > sighting.enters ? 0.2 : 0.2 + sighting.enters * sighting.enters / 200;
}

/// Fills in the depth weights of one pixel. They are even from the front to the back of what the
/// pixel sees, since a network also guesses where a car's far side is.
void weighBins(const Sighting& sighting, int64_t pixel, HostArray<float>& depth) {
  constexpr double farthest = nearestDepth + (rigFrustum.bins - 1) * depthStep;
  const double enters = std::min(sighting.enters, farthest);
  const double leaves = std::min(sighting.leaves, farthest);
  std::array<double, rigFrustum.bins> weights{};
  double total = 0;
  for (int64_t bin = 0; bin < rigFrustum.bins; ++bin) {
    const double at = nearestDepth + static_cast<double>(bin) * depthStep;
    const double off =
        (at - std::clamp(at, enters, leaves)) / spreadOf({sighting.surface, enters, leaves});
    total += weights.at(bin) = std::abs(off) < 6 ? std::exp(-off * off / 2) : 0;
  }
  for (int64_t bin = 0; bin < rigFrustum.bins; ++bin) {
    depth[rigFrustum.pointOf(pixel, bin)] = static_cast<float>(weights.at(bin) / total);
  }
}

/// Returns the value of a pixel's feature. It grows with the volume that the pixel stands for, so
/// that a surface looks alike near and far.
float strengthOf(const Sighting& sighting, const Mount& mount) {
  constexpr std::array<double, surfaceCount> brightness{1.4, 6, 3.2, 2, 8, 3.5, 9, 0};
  constexpr double farthest = nearestDepth + rigFrustum.bins * depthStep;
  if (sighting.enters > farthest) {
    return 0;
  }
  const double side = sighting.enters * imageWidth / rigFrustum.columns / mount.focalLength;
  const double length = sighting.leaves > sighting.enters ? sighting.leaves - sighting.enters + 0.5
                                                          : sighting.enters / mount.position.z;
  return static_cast<float>(brightness.at(static_cast<size_t>(sighting.surface)) * side * side *
                            length);
}

Tensor doubles(Shape shape, const std::vector<double>& values) {
  return {DType::Float64, std::move(shape), HostArray<double>::copyOf(values)};
}

std::vector<NamedTensor> geometryOf(const std::array<Mount, soundMounts.size()>& mounts) {
  std::vector<double> poses;
  std::vector<double> intrinsics;
  for (const Mount& mount : mounts) {
    const auto [x, y, z] = rotationOf(mount);
    const bev::Vector3& at = mount.position;
    poses.insert(poses.end(),
                 {x.x, x.y, x.z, at.x, y.x, y.y, y.z, at.y, z.x, z.y, z.z, at.z, 0, 0, 0, 1});
    intrinsics.insert(intrinsics.end(), {mount.focalLength, 0, imageWidth / 2, 0, mount.focalLength,
                                         horizonRow, 0, 0, 1});
  }
  return {{"sensor2ego", doubles({1, rigFrustum.cameras, 4, 4}, poses)},
          {"intrins", doubles({1, rigFrustum.cameras, 3, 3}, intrinsics)},
          {"xbound", doubles({3}, {-32, 32, 0.5})},
          {"ybound", doubles({3}, {-32, 32, 0.5})},
          {"zbound", doubles({3}, {-3, 3, 6})},
          {"dbound",
           doubles({3}, {nearestDepth, nearestDepth + rigFrustum.bins * depthStep, depthStep})},
          {"input_size", doubles({2}, {imageHeight, imageWidth})}};
}

/// Returns the cameras' photos, which have half the size of the input. They are drawn when they are
/// first read.
Tensor streetPhotos() {
  constexpr bev::Grid pixels{rigFrustum.cameras, 1, static_cast<int64_t>(imageHeight) / 2,
                             static_cast<int64_t>(imageWidth) / 2};
  return {
      DType::UInt8, {1, pixels.samples, pixels.y, pixels.x, 3}, [pixels](Progress& /*progress*/) {
        HostArray<uint8_t> photos(3 * pixels.cells());
        for (int64_t pixel = 0; pixel < pixels.cells(); ++pixel) {
          const bev::GridPlace at = pixels.placeOf(pixel);
          const Mount& mount = soundMounts.at(at.sample);
          const bev::Vector3 ray{
              (static_cast<double>(2 * at.x + 1) - imageWidth / 2) / mount.focalLength,
              (static_cast<double>(2 * at.y + 1) - horizonRow) / mount.focalLength, 1};
          std::ranges::copy(colourAlong(mount.position, rotationOf(mount) * ray),
                            photos.data() + 3 * pixel);
        }
        return photos.as<std::byte>();
      }};
}

std::vector<NamedTensor> streetScene() {
  const std::vector<float> points = lidarSweep();
  const std::vector<double> boxes = streetBoxes();
  return {
      {"imgs", streetPhotos()},
      {"points", {DType::Float32, {std::ssize(points) / 3, 3}, HostArray<float>::copyOf(points)}},
      {"gt_boxes", doubles({std::ssize(boxes) / 7, 7}, boxes)}};
}

/// Returns depths and features as seen from the correct mounts, together with a calibration that is
/// made from `mounts`.
std::vector<NamedTensor> rigCalibratedAs(const std::array<Mount, soundMounts.size()>& mounts) {
  HostArray<float> depth(rigFrustum.points());
  HostArray<float> feat(rigFrustum.pixels() * surfaceCount);
  std::ranges::fill(feat.writable(), 0.0F);
  for (int64_t pixel = 0; pixel < rigFrustum.pixels(); ++pixel) {
    const bev::FrustumPlace place = rigFrustum.placeOf(rigFrustum.pointOf(pixel, 0));
    const Sighting sighting = sightingOf(place);
    weighBins(sighting, pixel, depth);
    feat[pixel * surfaceCount + static_cast<int64_t>(sighting.surface)] =
        strengthOf(sighting, soundMounts.at(place.image));
  }
  const auto& [samples, cameras, bins, rows, columns] = rigFrustum;
  std::vector<NamedTensor> tensors{
      {"depth", {DType::Float32, {samples, cameras, bins, rows, columns}, depth}},
      {"feat", {DType::Float32, {samples, cameras, rows, columns, surfaceCount}, feat}}};
  std::ranges::move(geometryOf(mounts), std::back_inserter(tensors));
  std::ranges::move(streetScene(), std::back_inserter(tensors));
  return tensors;
}

Tensor transposedOutputOf(const std::vector<NamedTensor>& tensors) {
  const Dump dump = dumpHolding(tensors);
  const std::unique_ptr<Device> cpu = makeCpuDevice();
  Progress progress;
  const Context context{*cpu, progress};
  const std::vector<NamedTensor> results =
      bev::computePooling(context, intake::Intake(dump, {}).makeBatch(context, 0),
                          bev::Output::Tensors)
          .tensors;
  const Tensor& output = std::ranges::find(results, "output", &NamedTensor::name)->tensor;

  const HostArray<float> values = output.bytes(progress).as<float>();
  const int64_t side = output.shape().back();
  HostArray<float> transposed(values.size());
  for (int64_t index = 0; index < values.size(); ++index) {
    const int64_t inPlane = index % (side * side);
    transposed[index] = values[index - inPlane + inPlane % side * side + inPlane / side];
  }
  return {DType::Float32, output.shape(), transposed};
}

}  // namespace

std::vector<NamedTensor> streetRig() {
  return rigCalibratedAs(soundMounts);
}

std::vector<NamedTensor> faultyStreetRig() {
  std::array mounts = soundMounts;
  mounts[2].heading = -10;
  std::vector<NamedTensor> tensors = rigCalibratedAs(mounts);
  tensors.push_back({"output", transposedOutputOf(tensors)});
  return tensors;
}

}  // namespace batchscope::samples
