#include <QSignalSpy>
#include <rapidcheck.h>

#include "tests/support/suite.h"
#include "widgets/common/axis_view.h"
#include "widgets/common/painting.h"
#include "widgets/common/selection.h"

namespace batchscope::test {
namespace {

using widgets::AxisScale;

/// Any window on an axis of up to two billion elements.
AxisScale anyScale(int64_t longest) {
  const auto share = [] { return *rc::gen::resize(100, rc::gen::inRange(0, 10001)) / 10000.0; };
  const double length = std::ceil(std::pow(static_cast<double>(longest), share()));
  const double span = std::max(1.0, std::pow(length, share()));
  return {{share() * (length - span), span},
          static_cast<int64_t>(length),
          90,
          *rc::gen::resize(100, rc::gen::inRange(1, 2000))};
}

class AxisTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void cellsCoverWhatIsVisibleOnceAtACostSetByTheWidth() {
    QVERIFY(rc::check([] {
      const AxisScale scale = anyScale(2'000'000'000);
      const std::vector<widgets::Cell> cells = scale.cells();
      RC_ASSERT(std::ssize(cells) <= scale.width + 2);
      int64_t next = scale.visible().begin;
      for (const widgets::Cell& cell : cells) {
        RC_ASSERT(cell.range.begin == next);
        RC_ASSERT(cell.width() > 0 && !cell.range.empty());
        next = cell.range.end;
      }
      RC_ASSERT(next == scale.visible().end);
    }));
  }

  void aClickHitsWhatIsDrawnThere() {
    QVERIFY(rc::check([] {
      const AxisScale scale = anyScale(2'000'000'000);
      for (const widgets::Cell& cell : scale.cells()) {
        for (const int x : {cell.left, cell.right - 1}) {
          if (x >= scale.left && x < scale.right()) {
            RC_ASSERT(cell.range.contains(scale.indexAt(x)));
          }
        }
      }
    }));
  }

  void narrowSegmentsAreFolded() {
    QVERIFY(rc::check([] {
      const AxisScale scale = anyScale(200'000);
      std::vector<int64_t> offsets{0};
      for (int64_t step = 0; offsets.back() < scale.length; ++step) {
        offsets.push_back(
            std::min(scale.length, offsets.back() + (step % 97 == 0 ? 900 : 1 + step % 3)));
      }
      const std::vector<widgets::SegmentCell> cells = scale.segmentCells(offsets, 4);
      RC_ASSERT(std::ssize(cells) <= scale.width / 2 + 4);
      RC_ASSERT(offsets[cells.front().segments.begin] <= scale.visible().begin);
      RC_ASSERT(offsets[cells.back().segments.end] >= scale.visible().end);
      for (size_t index = 1; index < cells.size(); ++index) {
        RC_ASSERT(cells[index].segments.begin == cells[index - 1].segments.end);
      }
    }));
  }

  void aTinyShareStillGetsPixels() {
    std::array<int, 3> heights{};
    widgets::shareHeight(std::array<int64_t, 3>{10'000'000, 0, 1}, 30, heights);
    QCOMPARE(heights, (std::array{27, 0, 3}));
  }

  void aGlideKeepsThePointThatItZoomsAbout() {
    widgets::AxisView axis;
    axis.reset(1'000'000);
    double worstDrift = 0;
    connect(&axis, &widgets::AxisView::changed, this, [&] {
      worstDrift = std::max(worstDrift,
                            std::abs((250'000 - axis.window().first) / axis.window().span - 0.25));
    });
    axis.zoomAbout(250'000, 0.001);
    QTRY_VERIFY(!axis.isGliding());
    QCOMPARE(axis.window().span, 1000.0);
    QVERIFY(worstDrift < 1e-6);
  }

  void anUnchangedSelectionEmitsNothing() {
    widgets::SelectionModel selection;
    const QSignalSpy changes(&selection, &widgets::SelectionModel::changed);
    selection.select({widgets::Space::Slots, {1, 2}});
    selection.select({widgets::Space::Slots, {1, 2}});
    selection.goForward();
    QCOMPARE(changes.count(), 1);
  }
};

BATCHSCOPE_SUITE(AxisTest);

}  // namespace
}  // namespace batchscope::test

#include "axis_test.moc"
