#include <QAbstractItemModelTester>
#include <QCheckBox>
#include <QComboBox>
#include <QPushButton>
#include <QSlider>
#include <QSpinBox>
#include <QTabBar>
#include <QTableView>
#include <QToolButton>

#include "tests/gui/driver.h"
#include "tests/support/builders.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"
#include "widgets/bev/camera_panels.h"
#include "widgets/bev/map_view.h"
#include "widgets/bev/side_view.h"
#include "widgets/bev/strip_view.h"
#include "widgets/common/plot.h"

namespace batchscope::test {
namespace {

using widgets::CameraPanels;
using widgets::MapView;

/// Two samples of two levels. The second sample's intervals are wrong, and so are two of its
/// results.
constexpr const char* faultyPooling = R"({
  "depth": [[[[0.25, 0.5]], [[0.75, 0.5]]], [[[0.25, 0.5]], [[0.75, 0.5]]]],
  "feat": [[[[4.0, 8], [2, -6]]], [[[4.0, 8], [2, -6]]]], "bev_feat_shape": [2, 2, 1, 2, 2],
  "ranks_depth": [0, 1, 2, 3, 4, 5, 6, 7], "ranks_feat": [0, 1, 0, 1, 2, 3, 2, 3],
  "ranks_bev": [0, 0, 2, 3, 4, 4, 4, 7],
  "interval_starts": [0, 2, 3, 4, 5, 7], "interval_lengths": [2, 1, 1, 1, 1, 1],
  "output": [[2.0, -1], [0, 0], [3, 6], [1, -3], [2, -1], [0, 0], [0, 0], [1, 7]],
  "grad_out": [[1.0, 1], [1, 1], [1, 1], [1, 1], [1, 1], [1, 1], [1, 1], [1, 1]],
  "grad_feat": [[[[1.0, 1], [1, 1]]], [[[1.0, 1], [1, 3]]]]})";

void openBevView(Driver& driver, int tab) {
  auto& tabs = driver.child<QTabBar>("bev-views");
  driver.click(tabs, tabs.tabRect(tab).center());
}

QColor colourAt(QWidget& widget, QPoint point) {
  return widget.grab().toImage().pixelColor(point);
}

class BevViewsTest : public QObject {
  Q_OBJECT

  Scratch scratch_;

 private Q_SLOTS:

  void aCellLeadsToItsPixelsAndBack() {
    Driver driver;
    driver.openSample("street");
    auto& map = driver.child<MapView>("map");
    auto& cameras = driver.child<CameraPanels>("cameras");
    const QImage unlit = cameras.grab().toImage();
    driver.click(map, map.pointOfCell(64, 89));
    VERIFY_HAS(driver.details(), "Cell z 0, y 64, x 89\nCentre: 12.75 m ahead, 0.25 m left");

    // The car ahead is seen by the front camera, and the heaviest point comes first.
    auto& table = driver.child<QTableView>("contributors");
    const QAbstractItemModelTester tester(table.model());
    const auto numberAt = [&table](int row, int column) {
      return table.model()->index(row, column).data().toDouble();
    };
    QCOMPARE(numberAt(0, 0), 1);
    QVERIFY(numberAt(0, 1) > 100 * numberAt(table.model()->rowCount() - 1, 1));
    const auto row = static_cast<int64_t>(numberAt(0, 2));
    const auto column = static_cast<int64_t>(numberAt(0, 3));
    const double depth = 1 + numberAt(0, 4) / 2;
    const QPoint pixel = cameras.pointOfPixel((32 + row) * 88 + column);
    const QPoint other = cameras.pointOfPixel(100);
    QVERIFY(colourAt(cameras, pixel).lightness() > unlit.pixelColor(pixel).lightness());
    QVERIFY(colourAt(cameras, other).lightness() < unlit.pixelColor(other).lightness());

    const QImage withoutRay = map.grab().toImage();
    driver.click(cameras, pixel);
    VERIFY_HAS(driver.details(), QString("Camera 1, row %1, col %2").arg(row).arg(column));
    QVERIFY(map.grab().toImage() != withoutRay);
    auto& depths = driver.child<widgets::Plot>("depths");
    driver.click(depths.canvas(), depths.pointOf(depth, 0.01));
    VERIFY_HAS(driver.details(), "Cell z 0, y 64, x 89");
    driver.choose("Back");
    VERIFY_HAS(driver.details(), "Camera 1, row");
  }

  void forwardIsUpAndLeftIsLeft() {
    Driver driver;
    driver.openSample("street");
    auto& map = driver.child<MapView>("map");
    QVERIFY(map.pointOfCell(64, 100).y() < map.pointOfCell(64, 64).y());
    QVERIFY(map.pointOfCell(100, 64).x() < map.pointOfCell(64, 64).x());
    // The van behind on the left is bright, and its mirror images are not.
    const auto isBright = [&map](int64_t y, int64_t x) {
      return colourAt(map, map.pointOfCell(y, x)).green() > 170;
    };
    QVERIFY(isBright(71, 26) && !isBright(56, 26) && !isBright(71, 101) && !isBright(26, 71));
    driver.click(map, map.pointOfCell(70, 70));
    driver.press(Qt::Key_Up);
    VERIFY_HAS(driver.details(), "y 70, x 71");

    driver.click(driver.child<QCheckBox>("array-order"), {6, 10});
    QVERIFY(map.pointOfCell(64, 100).x() > map.pointOfCell(64, 64).x());
    QVERIFY(isBright(71, 26) && !isBright(26, 71));
    const QPoint anchor = map.pointOfCell(50, 40);
    driver.wheel(map, anchor, 4);
    QVERIFY((map.pointOfCell(50, 40) - anchor).manhattanLength() < 5);
    driver.click(map, map.pointOfCell(52, 43));
    VERIFY_HAS(driver.details(), "y 52, x 43");
  }

  void aCameraThatIsOffLeavesTheMap() {
    Driver driver;
    driver.openSample("street");
    driver.window().goTo("64,89");
    QVERIFY(!driver.details().trimmed().endsWith("Largest channel: 0"));
    auto& cameras = driver.child<CameraPanels>("cameras");
    driver.click(cameras, cameras.pointOfSwitch(1));
    QVERIFY(driver.details().trimmed().endsWith("Largest channel: 0"));
    driver.window().goTo("128,0");
    VERIFY_HAS(driver.window().message(), "There is no cell");
  }

  void slidersAndTheSideViewSetTheBounds() {
    Driver driver;
    driver.openSample("street");
    for (int reach = 31; reach >= 16; --reach) {
      driver.child<QSlider>("reach").setValue(reach);
    }
    driver.settle();
    VERIFY_HAS(driver.headline(), "of 4,096 cells");
    const Settings& settings = driver.window().document().userSettings();
    QVERIFY(!settings.has(bev::yBoundOption));
    driver.click(driver.child<QToolButton>("keep-grid"));
    QCOMPARE(settings.text(bev::yBoundOption), "-16,16,0.5");

    openBevView(driver, 1);
    auto& side = driver.child<widgets::SideView>();
    driver.drag(side, side.pointOf(20, 3).toPoint(), side.pointOf(20, 1).toPoint());
    driver.click(driver.child<QToolButton>("keep-grid"));
    QVERIFY(std::abs(settings.numbers(bev::zBoundOption).at(1) - 1) < 0.21);
    const QModelIndex edge = driver.child<QTableView>("fates").model()->index(0, 2);
    QVERIFY(!edge.data().toString().startsWith("0 "));
    driver.pick("edge", "floor");
    QCOMPARE(driver.child<QTableView>("fates").model()->index(0, 2).data().toString(), "0 · 0%");
  }

  void aTrialGridBlamesNothingAndLeavesNothingBehind() {
    Driver driver;
    driver.openSample("street-faulty");
    const auto worstRule = [&driver] {
      return driver.window().workspace().outcome().findings.at(0).rule->id;
    };
    driver.child<QSlider>("reach").setValue(16);
    driver.settle();
    QCOMPARE(worstRule(), "bev.edge-truncation");
    driver.click(driver.child<QToolButton>("drop-grid"));
    QCOMPARE(worstRule(), "bev.output-layout");

    driver.child<QSlider>("reach").setValue(16);
    driver.openSample("street");
    VERIFY_HAS(driver.headline(), "of 16,384 cells");
  }

  void oneClickAppliesTheCause() {
    Driver driver;
    driver.openSample("street-faulty");
    driver.press(Qt::Key_F8);
    VERIFY_HAS(driver.child<QLabel>("verdict").text(), "bczxy");
    auto& supplied = driver.child<MapView>("first");
    const QPoint before = driver.child<MapView>("difference").pointOfCell(10, 10);
    driver.wheel(supplied, supplied.pointOfCell(64, 64), 2);
    QVERIFY(driver.child<MapView>("difference").pointOfCell(10, 10) != before);
    driver.click(driver.child<QPushButton>("apply-cause"));
    VERIFY_HAS(driver.child<QLabel>("verdict").text(), "equal in every element");
  }

  void findingsOpenTheirViews() {
    Driver driver;
    driver.drop({scratch_.write("faulty.json", faultyPooling)});
    driver.press(Qt::Key_F8);
    QVERIFY(driver.child<widgets::StripView>().isVisible());
    VERIFY_HAS(driver.details(), "Point 6\n");
    VERIFY_HAS(driver.details(), "Interval: none");
    QCOMPARE(driver.child<QSpinBox>("sample").value(), 1);
    driver.press(Qt::Key_F8);
    VERIFY_HAS(driver.details(), "Interval: 4: start 5, length 1");
    driver.press(Qt::Key_F8);
    VERIFY_HAS(driver.details(), "Worst channel: 1\nsupplied: 7\nrecomputed: -3");
    QCOMPARE(driver.child<QSpinBox>("level").value(), 1);
    driver.press(Qt::Key_F8);
    QVERIFY(driver.child<CameraPanels>("difference").isVisible());
    VERIFY_HAS(driver.details(), "col 1\nRank: 3\nWorst channel: 1\nsupplied: 3\nrecomputed: 1");
    driver.press(Qt::Key_Left);
    VERIFY_HAS(driver.details(), "col 0");
  }

  void theWorstElementMayBeInAnotherSample() {
    Driver driver;
    driver.drop({scratch_.write("faulty.json", faultyPooling)});
    openBevView(driver, 2);
    driver.pick("pair", "add against points");
    VERIFY_HAS(driver.child<QLabel>("verdict").text(), "equal");
    driver.click(driver.child<QPushButton>("worst"));
    VERIFY_HAS(driver.details(), "Rank: 4\n");
    VERIFY_HAS(driver.details(), "add: -1\npoints: 5");
    QCOMPARE(driver.child<QTableView>("differences").model()->index(0, 4).data().toString(), "-6");

    // The selection goes along to another sample.
    openBevView(driver, 0);
    driver.pick("map-layer", "one channel");
    driver.child<QSpinBox>("sample").setValue(0);
    driver.child<QSlider>("channel").setValue(0);
    driver.settle();
    VERIFY_HAS(driver.details(), "Rank: 0\n");
    VERIFY_HAS(driver.details(), "Channel 0: 2");
  }

  void faultyRanksAreDrawnAndFaultyShapesExplained() {
    Driver driver;
    driver.drop({scratch_.write(
        "ranks.json",
        QString(faultyPooling).replace("4, 4, 4, 7]", "4, 4, -1, 99]").toStdString())});
    driver.press(Qt::Key_F8);
    VERIFY_HAS(driver.details(), "out of range");
    for (int tab = 0; tab < 4; ++tab) {
      openBevView(driver, tab);
      QVERIFY(!driver.window().grab().isNull());
    }
    driver.drop({scratch_.write(
        "shapes.json",
        QString(faultyPooling).replace("[2, 2, 1, 2, 2]", "[3, 2, 1, 2, 2]").toStdString())});
    QCOMPARE(driver.window().workspace().outcome().findings.at(0).rule->id, "bev.shape-mismatch");
    QVERIFY(!driver.window().workspace().hasResult());
  }

  void theExportIsWhatTheCommandWrites() {
    Driver driver;
    driver.drop({scratch_.write("faulty.json", faultyPooling)});
    driver.window().workspace().exportTensors(scratch_.path("window.npz"));
    driver.settle();
    QCOMPARE(runShell(scratch_.path(""), "batchscope-cli bev faulty.json -o cli.npz").exitCode, 0);
    QCOMPARE(contentOf(scratch_.path("window.npz")), contentOf(scratch_.path("cli.npz")));
  }
};

BATCHSCOPE_SUITE(BevViewsTest);

}  // namespace

}  // namespace batchscope::test

#include "bev_views_test.moc"
