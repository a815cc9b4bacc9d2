#include "engine/bev/rules/calibration.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "engine/bev/matrices.h"
#include "engine/bev/rules/families.h"
#include "engine/bev/rules/reporting.h"
#include "engine/core/memory.h"

namespace batchscope::bev {

namespace rules {

constexpr Rule badCalibration{
    .id = "bev.bad-calibration",
    .severity = Severity::Error,
    .when = "A calibration tensor holds NaN or Inf, or a matrix that cannot be inverted.",
    .why = "None of that camera's points can be placed.",
    .advice =
        "Look for a missing camera that was filled with zeros, or a division by zero in the "
        "augmentation.",
};

}  // namespace rules

namespace {

constexpr double leastDeterminant = 1e-12;

/// One calibration tensor on the host. An absent one holds identities and zeros.
class Calibrations {
 public:
  Calibrations(const Context& context, const Given& given, int64_t items) {
    if (given) {
      values_ = context.realsOnHost(given->tensor);
      itemSize_ = values_.size() / items;
    }
  }

  Matrix3 matrix(int64_t item) const {
    const int64_t side = itemSize_ == 16 ? 4 : 3;
    return values_.empty() ? Matrix3() : matrixAt(values_.data() + item * itemSize_, side);
  }

  /// Returns an item's translation, which is stored as a vector or as the last column of a 4 x 4
  /// matrix.
  Vector3 shift(int64_t item) const {
    if (itemSize_ == 16) {
      return three(item, 3, 4);
    }
    return itemSize_ == 3 ? three(item, 0, 1) : Vector3();
  }

  bool isFinite(int64_t item) const {
    return std::ranges::all_of(values_.slice(item * itemSize_, itemSize_),
                               [](double value) { return std::isfinite(value); });
  }

  bool isInvertible(int64_t item) const {
    return isFinite(item) && std::abs(determinantOf(matrix(item))) >= leastDeterminant;
  }

 private:
  Vector3 three(int64_t item, int64_t first, int64_t stride) const {
    const double* start = values_.data() + item * itemSize_ + first;
    return {start[0], start[stride], start[2 * stride]};
  }

  HostArray<double> values_;
  int64_t itemSize_ = 0;
};

HostArray<Camera> readCameras(const Context& context, const PoolingInput& input,
                              const Frustum& frustum, Collector& collector) {
  const int64_t images = frustum.images();
  const Calibrations rotations(context, input.poses ? input.poses : input.rotations, images);
  const Calibrations translations(context, input.poses ? input.poses : input.translations, images);
  const Calibrations intrinsics(context, input.intrinsics, images);
  const Calibrations imageRotations(context, input.imageRotations, images);
  const Calibrations imageShifts(context, input.imageShifts, images);
  const Calibrations augmentation(context, input.augmentation, frustum.samples);

  HostArray<Camera> cameras(images);
  for (int64_t image = 0; image < images; ++image) {
    const int64_t sample = image / frustum.cameras;
    cameras[image] = {imageShifts.shift(image),
                      inverseOf(imageRotations.matrix(image)),
                      inverseOf(intrinsics.matrix(image)),
                      rotations.matrix(image),
                      translations.shift(image),
                      augmentation.matrix(sample),
                      augmentation.shift(sample)};
  }

  const auto report = [&](const std::string& name, std::string_view fault, const auto& isSound) {
    addCameras(collector, rules::badCalibration, name, frustum,
               fmt::format("{} in {}", fault, name), isSound);
  };
  constexpr std::string_view notFinite = "NaN or Inf";
  constexpr std::string_view singular = "NaN, Inf or a singular matrix";
  report("sensor2ego", notFinite,
         [&](int64_t image) { return rotations.isFinite(image) && translations.isFinite(image); });
  report("intrins", singular, [&](int64_t image) { return intrinsics.isInvertible(image); });
  report("post_rots", singular, [&](int64_t image) { return imageRotations.isInvertible(image); });
  report("post_trans", notFinite, [&](int64_t image) { return imageShifts.isFinite(image); });
  report("bda", singular, [&](int64_t image) {
    return image % frustum.cameras != 0 || augmentation.isInvertible(image / frustum.cameras);
  });
  return cameras;
}

/// Returns evenly spaced places from corner to corner of the image, as upstream's linspace does.
/// They are not the centres of the patches.
HostArray<double> pixelPlaces(int64_t count, double extent) {
  HostArray<double> places(count);
  for (int64_t index = 0; index < count; ++index) {
    places[index] =
        count > 1 ? static_cast<double>(index) * (extent - 1) / static_cast<double>(count - 1) : 0;
  }
  return places;
}

HostArray<double> binDepths(const Bound& bound, int64_t bins, bool isLogarithmic) {
  HostArray<double> depths(bins);
  for (int64_t bin = 0; bin < bins; ++bin) {
    const auto place = static_cast<double>(bin);
    depths[bin] = isLogarithmic && bins > 1
                      ? bound.low() * std::pow((bound.high() - 1) / bound.low(),
                                               place / static_cast<double>(bins - 1))
                      : bound.low() + place * bound.step();
  }
  return depths;
}

}  // namespace

Rig makeRig(const Context& context, const PoolingInput& input, const Sizes& sizes,
            Collector& collector) {
  constexpr int64_t bytesPerPoint = 96;
  const Frustum& frustum = sizes.frustum;
  requireMemory(frustum.points(), bytesPerPoint, "Placing the frustum's points");
  return {.frustum = frustum,
          .grid = sizes.grid,
          .frame = input.gridFrame(),
          .cameras = readCameras(context, input, frustum, collector),
          .us = pixelPlaces(frustum.columns, input.inputSize.values[1]),
          .vs = pixelPlaces(frustum.rows, input.inputSize.values[0]),
          .depths = binDepths(input.bounds.back(), frustum.bins, input.settings.isOn(sidOption))};
}

bool isRotation(const Matrix3& matrix) {
  constexpr double tolerance = 0.01;
  const auto [x, y, z] = transposed(matrix);
  const std::array errors{x.dot(x) - 1, y.dot(y) - 1, z.dot(z) - 1, x.dot(y), x.dot(z), y.dot(z)};
  return determinantOf(matrix) >= 0 &&
         std::ranges::all_of(errors, [](double error) { return std::abs(error) <= tolerance; });
}

Family calibrationFamily() {
  return {Stage::Blocking, {{&rules::badCalibration, Unit::Camera}}};
}

}  // namespace batchscope::bev
