#include <cmath>
#include <numbers>

#include "kernels/bev/bags.h"
#include "kernels/bev/diagnosis.h"
#include "kernels/bev/layers.h"
#include "kernels/bev/other_forms.h"
#include "kernels/bev/rank_faults.h"
#include "kernels/bev/tables.h"
#include "kernels/bev/value_faults.h"
#include "kernels/common/rows.h"
#include "kernels/selftest/checks.h"
#include "kernels/selftest/workloads.h"

namespace batchscope::selftest {
namespace {

constexpr int64_t ringCameras = 4;

HostArray<double> evenSteps(int64_t count, double first, double step) {
  HostArray<double> values(count);
  for (int64_t index = 0; index < count; ++index) {
    values[index] = first + static_cast<double>(index) * step;
  }
  return values;
}

/// Returns a rig with two samples of cameras that look outwards, and about `size` frustum points in
/// all.
bev::Rig ringOfCameras(int64_t size) {
  const bev::Frustum frustum{2, ringCameras, size / 2048 + 2, 5, 23};
  HostArray<bev::Camera> cameras(frustum.images());
  for (int64_t image = 0; image < cameras.size(); ++image) {
    const double heading = 0.51 * std::numbers::pi * static_cast<double>(image);
    const double cosine = std::cos(heading);
    const double sine = std::sin(heading);
    cameras[image] = {.undoIntrinsics = {{0.004, 0, -0.7}, {0, 0.004, -0.2}, {0, 0, 1}},
                      .rotation = {{sine, 0, cosine}, {-cosine, 0, sine}, {0, -1, 0}},
                      .translation = {cosine, sine, 1.5}};
  }
  return {.frustum = frustum,
          .grid = {2, 2, 40, 48},
          .frame = {.corner = {-24, -20, -2}, .step = {1, 1, 3}},
          .cameras = cameras,
          .us = evenSteps(frustum.columns, 0, 16),
          .vs = evenSteps(frustum.rows, 0, 32),
          .depths = evenSteps(frustum.bins, 1, 40 / static_cast<double>(frustum.bins))};
}

Buffer<const float> seededFloats(Device& device, int64_t size, int64_t least, int64_t most) {
  HostArray<float> values = seededArray<float>(size, least, most);
  for (float& value : values.writable()) {
    value /= 997;
  }
  return upload(device, values);
}

/// The ranked points of a rig, with seeded weights and features.
struct Scene {
  Scene(Device& device, const bev::Rig& rig, int64_t channels)
      : ranks(ranksOf(device, rig.frustum, placePoints(device, rig))),
        groups(groupIntervals(device, ranks.bev, bev::runsOf(device, ranks.bev))),
        terms{ranks.depth, ranks.feat, seededFloats(device, rig.frustum.points(), 0, 997),
              seededFloats(device, rig.frustum.pixels() * channels, -3000, 3000), channels} {}

  bev::Ranks ranks;
  bev::Groups groups;
  bev::Terms terms;
};

Outputs checkGeometry(Device& device, const bev::Rig& rig) {
  const bev::PlacedPoints placed = placePoints(device, rig);
  const bev::Ranks ranks = ranksOf(device, rig.frustum, placed);
  const auto isOn = upload(device, std::vector<uint8_t>{1, 0, 1, 1});
  return downloadAll(device, placed.cells, placed.marks, toInt32(device, ranks.depth), ranks.feat,
                     ranks.bev, bev::countInBins(device, ranks.bev, 7, rig.grid.cells() / 7 + 1),
                     countInSidePlane(device, rig, 1, isOn, {45, -12, 12, 90, 48}));
}

/// Looks for faults in random ranks and intervals, in which every kind of fault occurs.
Outputs checkRankFaults(Device& device, const bev::Rig& rig) {
  const int64_t points = rig.frustum.points() / 2;
  const auto stored = [&](int64_t count, int64_t least, int64_t most) {
    return StoredElements{
        upload(device, seededArray<int32_t>(count, least, most)).as<const std::byte>(),
        DType::Int32};
  };
  const auto seededRanks = [&](int64_t limit, int64_t least) {
    return bev::readRanks(device, stored(points, least, limit - 1), limit).ranks;
  };
  const bev::Ranks ranks{seededRanks(rig.frustum.points(), 0), seededRanks(rig.frustum.pixels(), 0),
                         seededRanks(5, 0)};
  const bev::Ranks cleared =
      bev::withoutFaultyPoints(device, {ranks.depth, ranks.feat, seededRanks(9, -1)});
  const auto [intervals, faulty] =
      bev::readIntervals(device, stored(points / 4, -1, points), stored(points / 4, -1, 9), points);
  const bev::Groups groups = groupIntervals(device, ranks.bev, intervals);
  const auto firstListings = bev::firstPlaces(device, ranks.depth, rig.frustum.points());
  const StoredElements fractional = asStored(seededFloats(device, points, -997, 2991));
  return downloadAll(device, bev::readRanks(device, fractional, 3).ranks, cleared.depth, faulty,
                     findCoverFaults(device, ranks.bev, groups),
                     flagSplits(device, groups, intervals.size()),
                     findRankFaults(device, ranks, rig.frustum, rig.grid, firstListings),
                     flagMissing(device, placePoints(device, rig), firstListings),
                     flagMisplaced(device, rig, ranks));
}

Outputs checkPooling(Device& device, const bev::Rig& rig, int64_t channels) {
  const auto [ranks, groups, terms] = Scene(device, rig, channels);
  const bev::Sums sums = sumTerms(device, groups, terms);
  const bev::DotTerms dots{bev::placesAmong(device, groups.keys, ranks.bev, rig.grid.cells()),
                           ranks.feat, sums.values, terms.table, channels};
  const bev::ReferenceSums exact = sumTermsExactly(device, groups, terms);
  const bev::ReferenceSums exactDots = sumTermsExactly(device, groups, dots);
  const bev::Bags bags = makeBags(device, groups, ranks.depth, ranks.feat, 0, rig.grid.cells());
  return downloadAll(
      device, sums.values,
      poolBags(device, bags, terms.weights, terms.table, {rig.grid, channels, bev::channelsFirst}),
      sumTerms(device, groups, terms, bev::Accumulation::Float16).values, exact.values,
      exact.magnitudes, sumTermsByKey(device, ranks.depth, dots, rig.frustum.points()),
      sumTermsByKey(device, ranks.feat, dots, rig.frustum.pixels()), exactDots.values,
      exactDots.magnitudes);
}

Outputs checkValueFaults(Device& device, const bev::Rig& rig) {
  const auto [ranks, groups, terms] = Scene(device, rig, 5);
  const bev::Arrangement arrangement(rig.grid, terms.channels, "bzcxy", 'y');
  const Buffer<const float> output =
      spreadSums(device, sumTerms(device, groups, terms, bev::Accumulation::Float16), arrangement);
  const bev::ReferenceSums exact = sumTermsExactly(device, groups, terms);
  return downloadAll(
      device, output, pickRows(device, asStored(output), arrangement, groups.keys),
      findExcesses(device, asStored(output), arrangement, exact),
      bev::flagNonFinite(device, asStored(output)), bev::flagLargerThan(device, exact.values, 2),
      flagUnnormalised(device, terms.weights, rig.frustum),
      offsetsOfValues(device, groups.keys, countingUp(device, groups.size()), arrangement));
}

/// The entropy is left out, since devices round a logarithm differently.
Outputs checkLayers(Device& device, const bev::Rig& rig) {
  const auto [ranks, groups, terms] = Scene(device, rig, 5);
  const bev::Slab slab{rig.grid.cellsPerLevel(), terms.channels, 0, rig.grid.z};
  const auto first = seededFloats(device, rig.grid.cellsPerSample() * terms.channels, -900, 900);
  const auto second = seededFloats(device, first.size(), -900, 901);
  const auto isOn = upload(device, std::vector<uint8_t>{1, 1, 0, 1});
  const bev::Differences differences = largestDifferences(device, first, second, slab, -1);
  const bev::Coverage coverage = measureCoverage(
      device, groupIntervals(device, ranks.bev, groups.intervals, 0, rig.grid.cellsPerSample() - 1),
      ranks.depth, terms.weights, rig.frustum, rig.grid, 0, slab, isOn);
  const bev::DepthFigures depths =
      measureDepths(device, terms.weights, upload(device, rig.depths),
                    bev::firstPlaces(device, ranks.depth, rig.frustum.points()), rig.frustum, 1);
  return downloadAll(device, reduceChannels(device, first, slab, bev::OverChannels::Norm),
                     reduceChannels(device, first, slab, bev::OverChannels::Maximum),
                     differences.largest, differences.elements, coverage.points, coverage.weight,
                     coverage.dominantCamera, coverage.cameras,
                     muteCameras(device, terms.weights, rig.frustum, isOn), depths.expectedDepth,
                     depths.peakWeight, depths.keptShare);
}

Outputs checkRigDiagnosis(Device& device, const bev::Rig& rig) {
  constexpr int64_t channels = 3;
  const int64_t points = rig.frustum.points();
  const bev::Ranks candidates = candidatesOnBorders(device, rig, bev::driftOfTf32);
  const Buffer<const float> values = upload(device, seededArray<float>(channels * points, -30, 30));
  const Buffer<const float> weights =
      scaleCameras(device, upload(device, seededArray<float>(points, 0, 9)), rig.frustum,
                   upload(device, std::vector{1.0F, 0.5F, 0.0F, 2.0F}));
  const bev::ReferenceSums sums =
      sumTermsExactly(device, bev::groupPoints(device, candidates.bev),
                      bev::Terms{candidates.depth, candidates.feat, weights, values, channels});
  const Buffer<const float> supplied = upload(device, seededArray<float>(sums.values.size(), 0, 3));
  const bev::Agreement agreement = surveyAgreement(device, sums, supplied, supplied, 2);
  const bev::LaidOutProducts products =
      bev::layOutProducts(device, values, channels, countingUp(device, points),
                          evenRows(device, 2, points / 2), points / 2 + 3);
  return downloadAll(
      device, candidates.depth, candidates.bev, weights, agreement.rows, agreement.wrongInChannels,
      products.feat, products.pixels,
      shortened(device, bev::runsOf(device, candidates.depth), 1, 2).lengths,
      cellsOfCoordinates(device, values, rig.grid, rig.frame),
      cellsOfIndices(device, upload(device, seededArray<int64_t>(4 * points, -1, 2)), rig.grid),
      countCoverage(device, sums.rows, rig.grid, rig.frame, 6),
      bev::projectPoints(device, values, channels, upload(device, std::vector<bev::Projection>(2)),
                         4, 5));
}

}  // namespace

Workload poolingWorkload(int64_t scale) {
  constexpr int64_t channels = 80;
  const bev::Rig rig = ringOfCameras(scale << 14U);
  const auto depth = seededArray<float>(rig.frustum.points(), 0, 1);
  const auto feat = seededArray<float>(rig.frustum.pixels() * channels, -3, 3);
  return {"bev-forward", bytesOf(depth) + bytesOf(feat), [=](Device& device) -> Computation {
            const bev::Ranks ranks = ranksOf(device, rig.frustum, placePoints(device, rig));
            const bev::Groups groups =
                groupIntervals(device, ranks.bev, bev::runsOf(device, ranks.bev));
            const bev::Terms terms{ranks.depth, ranks.feat, upload(device, depth),
                                   upload(device, feat), channels};
            const bev::Bags bags =
                makeBags(device, groups, ranks.depth, ranks.feat, 0, rig.grid.cells());
            const bev::Arrangement arrangement(rig.grid, channels, bev::channelsFirst);
            return [=, &device] {
              return resultsOf(poolBags(device, bags, terms.weights, terms.table, arrangement));
            };
          }};
}

std::vector<Check> bevChecks(int64_t size) {
  const bev::Rig rig = ringOfCameras(size);
  return {
      {"BEV geometry", [=](Device& device) { return checkGeometry(device, rig); }},
      {"BEV borders, forms and coverage",
       [=](Device& device) { return checkRigDiagnosis(device, rig); }},
      {"BEV rank faults", [=](Device& device) { return checkRankFaults(device, rig); }},
      {"BEV pooling, 16 channels", [=](Device& device) { return checkPooling(device, rig, 16); }},
      {"BEV pooling, 7 channels", [=](Device& device) { return checkPooling(device, rig, 7); }},
      {"BEV value faults", [=](Device& device) { return checkValueFaults(device, rig); }},
      {"BEV layers", [=](Device& device) { return checkLayers(device, rig); }}};
}

}  // namespace batchscope::selftest
