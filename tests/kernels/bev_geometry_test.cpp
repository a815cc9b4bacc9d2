#include <random>

#include "kernels/bev/geometry.h"
#include "tests/support/builders.h"
#include "tests/support/devices.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

/// Makes a rig whose matrices are all full. Its numbers are multiples of `grain`, so a coarse one
/// puts many points on the borders of cells.
bev::Rig seededRig(int seed, double grain, double farthest) {
  std::mt19937_64 random(seed);
  const auto number = [&](double reach) {
    return std::round(std::uniform_real_distribution(-reach, reach)(random) / grain) * grain;
  };
  const auto vector = [&] { return bev::Vector3{number(1), number(1), number(1)}; };
  const auto matrix = [&] { return bev::Matrix3{vector(), vector(), vector()}; };
  const auto numbers = [&](int64_t count) {
    HostArray<double> values(count);
    std::ranges::generate(values.writable(), [&] { return number(3); });
    return values;
  };
  bev::Rig rig{.frustum = {2, 3, 9, 5, 11},
               .grid = {2, 4, 9, 7},
               .frame = {{-2.8, -3.6, -1.6}, {0.8, 0.8, 0.8}, seed % 2 == 0},
               .cameras = HostArray<bev::Camera>(6),
               .us = numbers(11),
               .vs = numbers(5),
               .depths = numbers(9)};
  rig.depths[8] = farthest;
  std::ranges::generate(rig.cameras.writable(), [&] {
    return bev::Camera{vector(), matrix(), matrix(), matrix(), vector(), matrix(), vector()};
  });
  return rig;
}

struct PlacedByLoops {
  explicit PlacedByLoops(const bev::Rig& rig) {
    const bev::GridFrame& frame = rig.frame;
    const bev::Vector3 margin{bev::borderTolerance, bev::borderTolerance, bev::borderTolerance};
    const auto index = [&frame](double at) { return static_cast<int64_t>(frame.indexOf(at)); };
    for (int64_t point = 0; point < rig.frustum.points(); ++point) {
      const bev::Vector3 at = frame.coordinatesOf(rig.lift(rig.frustum.placeOf(point)));
      const bool isKept = frame.holds(at, rig.grid);
      const bool isSure = frame.holds(at - margin, rig.grid) && frame.holds(at + margin, rig.grid);
      const bool isEdge = isKept && std::min({at.x, at.y, at.z}) < 0;
      cells.push_back(isKept ? rig.grid.cellAt({point / rig.frustum.pointsPerSample(), index(at.z),
                                                index(at.y), index(at.x)})
                             : -1);
      marks.push_back(static_cast<uint8_t>((isKept ? bev::FrustumMark::kept : 0) |
                                           (isEdge ? bev::FrustumMark::edge : 0) |
                                           (isSure ? bev::FrustumMark::surelyKept : 0)));
    }
  }

  Ints cells;
  std::vector<uint8_t> marks;
};

class BevGeometryTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void sharedRaysChangeNoCell() {
    for (int seed = 0; seed < 24; ++seed) {
      const bev::Rig rig = seededRig(seed, seed % 3 == 0 ? 1e-9 : 0.4, seed < 18 ? 4 : 1e9);
      const PlacedByLoops expected(rig);
      QVERIFY(std::ranges::max(expected.cells) >= 0);
      for (Device* device : allDevices()) {
        const bev::PlacedPoints placed = placePoints(*device, rig);
        QCOMPARE(toVector(*device, placed.cells), expected.cells);
        QCOMPARE(toVector(*device, placed.marks), expected.marks);
      }
    }
  }
};

BATCHSCOPE_SUITE(BevGeometryTest);

}  // namespace
}  // namespace batchscope::test

#include "bev_geometry_test.moc"
