// The rules on how the cameras and the grid fit together.

#include <fmt/format.h>

#include "engine/bev/problem.h"
#include "engine/bev/rules/families.h"
#include "engine/bev/rules/reporting.h"
#include "engine/bev/summary.h"
#include "engine/bev/wedge.h"
#include "engine/core/text.h"

namespace batchscope::bev {

namespace rules {

constexpr Rule noPoints{
    .id = "bev.no-points",
    .severity = Severity::Error,
    .when = "No point lies in the grid.",
    .why = "The map is all zeros, and nothing before it is trained.",
    .advice = "Give lengths in metres, and poses from camera to car, not to the world.",
};

constexpr Rule cameraUnused{
    .id = "bev.camera-unused",
    .when = "None of a camera's points lies in the grid.",
    .why = "The model is blind on that side.",
    .advice = "Check that camera's pose. It maps camera to car, and a camera looks along its z.",
};

constexpr Rule notRigid{
    .id = "bev.extrinsics-not-rigid",
    .when = "A camera's rotation scales, shears or mirrors.",
    .why = "Its features land at wrong distances, or on the wrong side.",
    .advice =
        "Keep the intrinsics and the augmentation out of the pose, and normalise quaternions.",
};

constexpr Rule principalPoint{
    .id = "bev.principal-point",
    .severity = Severity::Error,
    .when =
        "After the image augmentation, a camera's principal point lies past the input image's far "
        "corner, or beside or below the image by over a quarter of its size.",
    .why =
        "The intrinsics are those of a larger image, so all rays go through one corner of the "
        "camera's view.",
    .advice =
        "Put the resize and the crop into post_rots and post_trans, or img_aug_matrix, or scale "
        "the intrinsics.",
};

constexpr Rule posesInverted{
    .id = "bev.poses-inverted",
    .severity = Severity::Error,
    .when =
        "A camera lies on its side or looks up, and would stand upright if its pose were inverted.",
    .why = "Its features land in wrong cells, and most of them above or below the grid.",
    .advice =
        "Give the poses from camera to car, as sensor2ego or camera2lidar, and not ego2sensor or "
        "lidar2cam.",
};

constexpr Rule gridNotInteger{
    .id = "bev.grid-not-integer",
    .when = "A bound's step does not divide its range.",
    .why = "BEVDet strides by the fraction, which shears the map. Others round up or down.",
    .advice = "Make HI - LO a multiple of STEP.",
};

constexpr Rule gridSizeRounding{
    .id = "bev.grid-size-rounding",
    .severity = Severity::Info,
    .when = "In float64, a bound's range over its step falls just short of a whole number.",
    .why = "Lift-Splat-Shoot and MIT's BEVFusion make one cell fewer than BEVDet does.",
    .advice = "Round the size in your code, or raise HI by a hair.",
};

constexpr Rule edgeTruncation{
    .id = "bev.edge-truncation",
    .severity = Severity::Info,
    .when = "Points below a lower bound are kept, since indices are cut toward zero.",
    .why = "Cell 0 of each axis is twice as wide. Upstream's models are trained that way.",
    .advice = "Nothing, if training and deployment do the same. --edge floor drops these points.",
};

}  // namespace rules

namespace {

void checkCamerasReach(const PoolingSummary& summary, Collector& collector) {
  const Frustum& frustum = summary.sizes.frustum;
  if (summary.points == 0) {
    collector.add(
        rules::noPoints, {},
        fmt::format("None of the {} is in the grid", counted(frustum.points(), "frustum point")));
    return;
  }
  addCameras(collector, rules::cameraUnused, {}, frustum, "no point in the grid",
             [&](int64_t image) { return summary.pointsOfImages[image] > 0; });
}

void checkBounds(const PoolingInput& input, Collector& collector) {
  for (const Bound& bound : std::span(input.bounds).first(3)) {
    if (!bound.isWhole()) {
      collector.add(
          rules::gridNotInteger, bound.name,
          fmt::format("{} holds {:.6g} steps, not a whole number; the size is taken as {}",
                      bound.name, bound.steps(), bound.cellCount()));
    } else if (bound.areFloat64 && bound.steps() < bound.cellCount()) {
      collector.add(
          rules::gridSizeRounding, bound.name,
          fmt::format("{} holds {} steps, which some code cuts to {}; the size is taken as {}",
                      bound.name, bound.steps(), bound.cellCount() - 1, bound.cellCount()));
    }
  }
}

void checkPrincipalPoints(const Problem& problem, Collector& collector) {
  if (!collector.canRun(rules::principalPoint, {{!problem.input.isSizeGuessed, "input_size"}})) {
    return;
  }
  const double height = problem.input.inputSize.values[0];
  const double width = problem.input.inputSize.values[1];
  const auto pointOf = [&problem](int64_t image) {
    const Camera& camera = problem.rig->cameras[image];
    return projectionOf(camera).of(camera.toCar({0, 0, 1}));
  };
  const auto isPlausible = [&](int64_t image) {
    const Vector3 point = pointOf(image);
    // A crop that keeps the road may leave the point far above the image.
    const bool isFarOut = point.x < -width / 4 || point.x > 1.25 * width || point.y > 1.25 * height;
    const bool isPastCorner = point.x > width && point.y > height;
    return !isFarOut && !isPastCorner;
  };
  if (Finding* finding =
          addCameras(collector, rules::principalPoint, "intrins", problem.sizes().frustum,
                     "a principal point outside the image", isPlausible)) {
    const Vector3 point = pointOf(finding->offenders[0]);
    finding->message += fmt::format(": it is at x {:.0f}, y {:.0f} of an image {} wide and {} high",
                                    point.x, point.y, width, height);
  }
}

/// An upright camera's y points down. The rule reports nothing unless every camera is upright,
/// either as given or once its pose is inverted. Otherwise the frame's up may be another axis than
/// z.
void checkPosesUpright(const Problem& problem, Collector& collector) {
  const HostArray<Camera>& cameras = problem.rig->cameras;
  const auto isUpright = [](const Camera& camera) { return camera.rotation.z.y < -0.5; };
  const auto isUprightInverted = [](const Camera& camera) {
    return camera.rotation.y.z < -0.8 && isRotation(camera.rotation);
  };
  if (std::ranges::all_of(cameras, [&](const Camera& camera) {
        return isUpright(camera) || isUprightInverted(camera);
      })) {
    addCameras(collector, rules::posesInverted, "sensor2ego", problem.sizes().frustum,
               "a pose that stands upright only when it is inverted",
               [&](int64_t image) { return isUpright(cameras[image]); });
  }
}

void checkGeometry(Device& device, const Problem& problem, Collector& collector) {
  if (!problem.rig) {
    const std::string lack = listed(problem.input.geometryLacks());
    collector.skip(calibrationFamily().ruleList(), lack);
    collector.skip({&rules::notRigid, &rules::principalPoint, &rules::posesInverted,
                    &rules::gridNotInteger, &rules::gridSizeRounding, &rules::edgeTruncation},
                   lack);
    return;
  }
  const Frustum& frustum = problem.sizes().frustum;
  addCameras(collector, rules::notRigid, "sensor2ego", frustum,
             "a pose that scales, shears or mirrors",
             [&](int64_t image) { return isRotation(problem.rig->cameras[image].rotation); });
  checkPrincipalPoints(problem, collector);
  checkPosesUpright(problem, collector);
  checkBounds(problem.input, collector);
  addMarked(collector, device, rules::edgeTruncation, {}, problem.placed.marks, FrustumMark::edge,
            [&](int64_t count, int64_t first) {
              return fmt::format("{} below a lower bound, and kept; first at {}",
                                 countedWith(count, "frustum point", "is", "are"),
                                 frustumPointText(frustum, first));
            });
}

void checkCoverage(const Subject& subject, Collector& collector) {
  if (!subject.problem.input.products || subject.summary.points == 0) {
    checkCamerasReach(subject.summary, collector);
  }
  checkGeometry(subject.context.device, subject.problem, collector);
}

}  // namespace

Family coverageFamily() {
  return {Stage::Coverage,
          {{&rules::noPoints, Unit::Nothing},
           {&rules::cameraUnused, Unit::Camera},
           {&rules::notRigid, Unit::Camera},
           {&rules::principalPoint, Unit::Camera},
           {&rules::posesInverted, Unit::Camera},
           {&rules::gridNotInteger, Unit::Nothing},
           {&rules::gridSizeRounding, Unit::Nothing},
           {&rules::edgeTruncation, Unit::FrustumPoint}},
          checkCoverage};
}

}  // namespace batchscope::bev
