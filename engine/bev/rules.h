#pragma once

// The rules on BEV pooling. A rule's severity is the worst that it can have.

#include <algorithm>
#include <array>

#include "engine/core/finding.h"

namespace batchscope::bev::rules {

inline constexpr Rule shapeMismatch{
    .id = "bev.shape-mismatch",
    .severity = Severity::Error,
    .when = "A tensor's shape does not fit the grid, the frustum or another tensor.",
    .why = "A kernel trusts the sizes that it is given, and reads past the end or from wrong rows.",
    .advice = "Dump the tensors of one call, and give the bounds and sizes of that model's config.",
};

inline constexpr Rule badCalibration{
    .id = "bev.bad-calibration",
    .severity = Severity::Error,
    .when = "A calibration tensor holds NaN or Inf, or a matrix that cannot be inverted.",
    .why = "None of that camera's points can be placed.",
    .advice =
        "Look for a missing camera that was filled with zeros, or a division by zero in the "
        "augmentation.",
};

inline constexpr Rule rankOutOfRange{
    .id = "bev.rank-out-of-range",
    .severity = Severity::Error,
    .when = "A rank is negative, not a whole number, or past the end of what it indexes.",
    .why = "A GPU kernel reads or writes other tensors' memory, most often without an error.",
    .advice =
        "Drop the points outside the grid before numbering them, stride by whole sizes, and use "
        "ranks that were made for these shapes.",
};

inline constexpr Rule intervalOutOfRange{
    .id = "bev.interval-out-of-range",
    .severity = Severity::Error,
    .when = "An interval has a negative length, or reaches outside the points.",
    .why = "A GPU kernel then takes stray memory for ranks.",
    .advice = "Store lengths, not ends, and make the intervals after the last point is dropped.",
};

inline constexpr Rule intervalGap{
    .id = "bev.interval-gap",
    .severity = Severity::Error,
    .when = "A point lies in no interval.",
    .why =
        "Kernels that walk intervals lose it going forward, and yet give it a gradient. Those "
        "that walk points keep it.",
    .advice = "Let each interval end where the next begins, and the last one at the last point.",
};

inline constexpr Rule intervalOverlap{
    .id = "bev.interval-overlap",
    .severity = Severity::Error,
    .when = "A point lies in two intervals or more.",
    .why = "Kernels that walk intervals count it each time. Those that walk points count it once.",
    .advice = "Take each length as the difference of two neighbouring starts.",
};

inline constexpr Rule intervalMixedCells{
    .id = "bev.interval-mixed-cells",
    .severity = Severity::Error,
    .when = "A point's cell is not that of the first point of its interval.",
    .why = "bev_pool_v2 sends it to the first point's cell, and takes its gradient from its own.",
    .advice = "Cut the intervals where ranks_bev changes, after sorting.",
};

inline constexpr Rule cellSplit{
    .id = "bev.cell-split",
    .severity = Severity::Error,
    .when = "Two intervals begin in one cell.",
    .why = "Most GPU kernels store each interval's sum, so the two race and one is lost.",
    .advice = "Sort the points by ranks_bev before cutting them into intervals.",
};

inline constexpr Rule intervalEmpty{
    .id = "bev.interval-empty",
    .when = "An interval has length 0.",
    .why = "BEVDet's kernel still stores zeros in the cell at its start, racing with the real sum.",
    .advice = "Leave empty intervals out. Do not pad the arrays to a fixed size with zeros.",
};

inline constexpr Rule ranksUnsorted{
    .id = "bev.ranks-unsorted",
    .when = "ranks_bev falls. This is a note unless the supplied intervals split a cell.",
    .why = "Intervals that are cut from unsorted points give a cell several of them.",
    .advice = "Sort all three ranks by ranks_bev, unless your kernel adds each point by itself.",
};

inline constexpr Rule depthRankRepeated{
    .id = "bev.depth-rank-repeated",
    .when = "A frustum point is listed more than once.",
    .why = "Autograd adds its gradients, while BEVDet's kernel keeps only one of them.",
    .advice = "List each frustum point once.",
};

inline constexpr Rule featRankMismatch{
    .id = "bev.feat-rank-mismatch",
    .when = "A point's ranks_feat is not the pixel of its ranks_depth.",
    .why =
        "One pixel's weight scales another's features. CUDA-BEVFusion derives one rank from the "
        "other, and so gives another result.",
    .advice = "Filter and sort all three ranks by the same indices.",
};

inline constexpr Rule sampleCrossing{
    .id = "bev.sample-crossing",
    .severity = Severity::Error,
    .when = "A point goes to the grid of another sample.",
    .why = "One scene's features appear in another scene's map.",
    .advice = "Add the sample's number times Z*Y*X to each cell rank.",
};

inline constexpr Rule rankFloat32{
    .id = "bev.rank-float32",
    .severity = Severity::Error,
    .when = "Many cell ranks lie past 2^24, and float32 holds every one of them exactly.",
    .why = "They were rounded, so half of those points or more land in a neighbouring cell.",
    .advice = "Form ranks_bev from integers. BEVDet multiplies by a float32 grid_size.",
};

inline constexpr Rule geometryMismatch{
    .id = "bev.ranks-geometry-mismatch",
    .severity = Severity::Error,
    .when = "A point's cell is not the one that the calibration gives it.",
    .why = "Features land at the wrong place around the car.",
    .advice =
        "Make cached ranks again whenever the calibration, the bounds or the augmentation change. "
        "Say --edge floor if your code rounds down, and --sid if it spaces its bins so.",
};

inline constexpr Rule pointsMissing{
    .id = "bev.points-missing",
    .when = "A frustum point lies in the grid, and is not listed.",
    .why = "What that pixel sees at that depth never reaches the map.",
    .advice = "Make the ranks again, unless you drop points on purpose, as by a depth threshold.",
};

inline constexpr Rule noPoints{
    .id = "bev.no-points",
    .severity = Severity::Error,
    .when = "No point lies in the grid.",
    .why = "The map is all zeros, and nothing before it is trained.",
    .advice = "Give lengths in metres, and poses from camera to car, not to the world.",
};

inline constexpr Rule cameraUnused{
    .id = "bev.camera-unused",
    .when = "None of a camera's points lies in the grid.",
    .why = "The model is blind on that side.",
    .advice = "Check that camera's pose. It maps camera to car, and a camera looks along its z.",
};

inline constexpr Rule notRigid{
    .id = "bev.extrinsics-not-rigid",
    .when = "A camera's rotation scales, shears or mirrors.",
    .why = "Its features land at wrong distances, or on the wrong side.",
    .advice =
        "Keep the intrinsics and the augmentation out of the pose, and normalise quaternions.",
};

inline constexpr Rule gridNotInteger{
    .id = "bev.grid-not-integer",
    .when = "A bound's step does not divide its range.",
    .why = "BEVDet strides by the fraction, which shears the map. Others round up or down.",
    .advice = "Make HI - LO a multiple of STEP.",
};

inline constexpr Rule gridSizeRounding{
    .id = "bev.grid-size-rounding",
    .severity = Severity::Info,
    .when = "In float64, a bound's range over its step falls just short of a whole number.",
    .why = "Lift-Splat-Shoot and MIT's BEVFusion make one cell fewer than BEVDet does.",
    .advice = "Round the size in your code, or raise HI by a hair.",
};

inline constexpr Rule edgeTruncation{
    .id = "bev.edge-truncation",
    .severity = Severity::Info,
    .when = "Points below a lower bound are kept, since indices are cut toward zero.",
    .why = "Cell 0 of each axis is twice as wide. Upstream's models are trained that way.",
    .advice = "Nothing, if training and deployment do the same. --edge floor drops these points.",
};

inline constexpr Rule nonFinite{
    .id = "bev.non-finite",
    .severity = Severity::Error,
    .when = "Weights, features, results or gradients hold NaN or Inf.",
    .why = "It spreads to every cell that the pixel reaches, and from there to the loss.",
    .advice = "Find the first layer that makes it. In float16, suspect the depth softmax.",
};

inline constexpr Rule notNormalised{
    .id = "bev.depth-not-normalised",
    .when = "A pixel's weights are negative, or do not sum to 1.",
    .why = "Pixels then count unequally, whatever they see.",
    .advice = "Take the softmax over the depth axis, and dump depth after it.",
};

inline constexpr Rule fp16Overflow{
    .id = "bev.fp16-overflow",
    .when = "The inputs are float16, and a sum is too large for float16.",
    .why = "A half-precision kernel gives Inf in those cells.",
    .advice = "Sum and store in float32, or scale the features down.",
};

inline constexpr Rule outputPrecision{
    .id = "bev.output-precision",
    .when = "The output is right only to the precision of float16 sums.",
    .why = "Full cells, which lie near the car, lose their small terms.",
    .advice =
        "Sum each cell by itself in float32, not in float16 or as the difference of a cumsum.",
};

inline constexpr Rule outputLayout{
    .id = "bev.output-layout",
    .severity = Severity::Error,
    .when = "The output is right once its axes are read in another order, or one is mirrored.",
    .why = "The layers after it see a transposed or mirrored world, unless they expect just that.",
    .advice = "Permute the output, or declare it with --output-order or --output-flip.",
};

inline constexpr Rule outputMismatch{
    .id = "bev.output-mismatch",
    .severity = Severity::Error,
    .when = "The output is not the sum of these inputs, in any layout.",
    .why =
        "The kernel computes another sum than the one in this mode, or reads its inputs otherwise.",
    .advice =
        "If the message names a cause, start there. The window's Compare view shows where the two "
        "differ; see also that the output is zeroed first.",
};

inline constexpr Rule gradMismatch{
    .id = "bev.grad-mismatch",
    .severity = Severity::Error,
    .when = "A supplied gradient is not that of pooling under grad_out.",
    .why = "The layers before it are trained in a wrong direction.",
    .advice = "Add every point's share, with the grad_out row of its own cell. Check --grad-order.",
};

/// What a rule's offenders count.
enum class Unit : uint8_t {
  Nothing,
  Camera,  ///< through all samples
  Point,
  Interval,
  FrustumPoint,
  Pixel,
  Element,  ///< of the finding's tensor, as it was supplied
  Voxel,    ///< a position in [B, C, Z, Y, X]
};

enum class Family : uint8_t { Blocking, Intervals, Ranks, Coverage, Values };

struct Listed {
  const Rule* rule;
  Family family;
  Unit unit;
};

inline constexpr std::array<Listed, 29> table{{
    {&shapeMismatch, Family::Blocking, Unit::Nothing},
    {&badCalibration, Family::Blocking, Unit::Camera},
    {&rankOutOfRange, Family::Blocking, Unit::Point},
    {&intervalOutOfRange, Family::Blocking, Unit::Interval},
    {&intervalGap, Family::Intervals, Unit::Point},
    {&intervalOverlap, Family::Intervals, Unit::Point},
    {&intervalMixedCells, Family::Intervals, Unit::Point},
    {&cellSplit, Family::Intervals, Unit::Interval},
    {&intervalEmpty, Family::Intervals, Unit::Interval},
    {&ranksUnsorted, Family::Ranks, Unit::Point},
    {&depthRankRepeated, Family::Ranks, Unit::Point},
    {&featRankMismatch, Family::Ranks, Unit::Point},
    {&sampleCrossing, Family::Ranks, Unit::Point},
    {&rankFloat32, Family::Ranks, Unit::Point},
    {&geometryMismatch, Family::Ranks, Unit::Point},
    {&pointsMissing, Family::Ranks, Unit::FrustumPoint},
    {&noPoints, Family::Coverage, Unit::Nothing},
    {&cameraUnused, Family::Coverage, Unit::Camera},
    {&notRigid, Family::Coverage, Unit::Camera},
    {&gridNotInteger, Family::Coverage, Unit::Nothing},
    {&gridSizeRounding, Family::Coverage, Unit::Nothing},
    {&edgeTruncation, Family::Coverage, Unit::FrustumPoint},
    {&nonFinite, Family::Values, Unit::Element},
    {&notNormalised, Family::Values, Unit::Pixel},
    {&fp16Overflow, Family::Values, Unit::Voxel},
    {&outputPrecision, Family::Values, Unit::Element},
    {&outputLayout, Family::Values, Unit::Nothing},
    {&outputMismatch, Family::Values, Unit::Element},
    {&gradMismatch, Family::Values, Unit::Element},
}};

/// `Nothing` for a rule of another area.
inline Unit unitOf(const Rule& rule) {
  const auto* listed = std::ranges::find(table, &rule, &Listed::rule);
  return listed != table.end() ? listed->unit : Unit::Nothing;
}

/// The rule must be of this area.
inline Family familyOf(const Rule& rule) {
  return std::ranges::find(table, &rule, &Listed::rule)->family;
}

inline std::vector<const Rule*> all() {
  std::vector<const Rule*> list;
  list.reserve(table.size());
  for (const Listed& each : table) {
    list.push_back(each.rule);
  }
  return list;
}

}  // namespace batchscope::bev::rules
