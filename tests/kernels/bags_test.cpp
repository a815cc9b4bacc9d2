#include "kernels/bev/bags.h"

#include "tests/support/builders.h"
#include "tests/support/devices.h"
#include "tests/support/seeded.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

class BagsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  // The widths lie on either side of a CPU's block of bags, and the channels of its item widths.
  void eachLayoutGetsTheSumsInTheOrderOfThePoints() {
    for (const auto& [width, channels] :
         {std::pair<int64_t, int64_t>{5, 3}, {16, 80}, {32, 85}, {40, 16}, {19, 64}}) {
      const bev::Grid grid{2, 1, 3, width};
      const int64_t points = 4 * grid.cells();
      Ints cells(points);
      Ints sources(points);
      Ints pixels(points);
      for (int64_t point = 0; point < points; ++point) {
        cells[point] = point * point % grid.cells();
        sources[point] = points - 1 - point;
        pixels[point] = point % 7;
      }
      const auto weights = drawnFrom<float>({0.1F, 0.7F, 1e-4F, 3}, points);
      const auto table = drawnFrom<float>({-1.3F, 0.9F, 1e5F, 0.01F}, 7 * channels);
      for (const std::string_view order : {bev::channelsFirst, bev::channelsLast}) {
        const bev::Arrangement arrangement(grid, channels, order);
        std::vector<float> expected(arrangement.size());
        for (int64_t term = 0; term < points * channels; ++term) {
          const int64_t point = term / channels;
          expected[arrangement.offsetOf({cells[point], term % channels})] +=
              weights[sources[point]] * table[pixels[point] * channels + term % channels];
        }
        for (Device* device : allDevices()) {
          const bev::Bags bags =
              makeBags(*device, bev::groupPoints(*device, upload(*device, cells)),
                       upload(*device, sources), upload(*device, pixels), 0, grid.cells());
          QVERIFY(toVector(*device, poolBags(*device, bags, upload(*device, weights),
                                             upload(*device, table), arrangement)) == expected);
        }
      }
    }
  }
};

BATCHSCOPE_SUITE(BagsTest);

}  // namespace
}  // namespace batchscope::test

#include "bags_test.moc"
