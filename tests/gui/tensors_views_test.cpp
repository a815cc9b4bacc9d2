#include <cmath>
#include <numeric>

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QSlider>
#include <QTableView>
#include <QToolButton>

#include "tests/gui/driver.h"
#include "tests/support/builders.h"
#include "tests/support/suite.h"
#include "widgets/tensors/heat_map_view.h"
#include "widgets/tensors/range_bar.h"

namespace batchscope::test {
namespace {

using widgets::CellRange;
using widgets::HeatMapView;

std::string floatNpy(const std::string& shape, const std::vector<float>& values) {
  return npyFile("{'descr': '<f4', 'fortran_order': False, 'shape': (" + shape + ")}",
                 bytesOf(values));
}

/// Of shape [2, 3, 4], each element its own flat index.
std::vector<float> countingFloats() {
  std::vector<float> values(24);
  std::iota(values.begin(), values.end(), 0.0F);
  return values;
}

QPoint pointOfCell(Driver& driver, int64_t row, int64_t column) {
  return driver.child<HeatMapView>().rectOfCells(CellRange::one(row, column)).center();
}

QColor colourNear(Driver& driver, QPoint point) {
  return driver.child<HeatMapView>().grab().toImage().pixelColor(point);
}

class TensorsViewsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void pastedTextOpensAndCopiesBack() {
    Driver driver;
    QApplication::clipboard()->setText(
        "tensor([[0.1, nan],\n        [-2.0, 4.0]], device='cuda:0')");
    driver.press(Qt::Key_V, Qt::ControlModifier);
    QCOMPARE(driver.window().workspace().title(), "Tensors");
    VERIFY_HAS(driver.details(), "Saved from: cuda:0");
    VERIFY_HAS(driver.details(), "1 NaN, -2 to 4");

    auto& map = driver.child<HeatMapView>();
    QCOMPARE(colourNear(driver, map.rectOfCells(CellRange::one(0, 1)).topLeft() + QPoint(4, 4)),
             widgets::theme().nonFinite);
    driver.drag(map, pointOfCell(driver, 0, 0), pointOfCell(driver, 1, 1));
    driver.press(Qt::Key_C, Qt::ControlModifier);
    QCOMPARE(QApplication::clipboard()->text(), "0.1\tnan\n-2\t4");
  }

  void axesAndSlidersChooseTheSlice() {
    const Scratch scratch;
    Driver driver;
    driver.drop({scratch.write("x.npy", floatNpy("2, 3, 4", countingFloats()))});
    driver.click(driver.child<HeatMapView>(), pointOfCell(driver, 2, 1));
    VERIFY_HAS(driver.details(), "x[0, 2, 1]\nValue: 9\n");
    driver.child<QSlider>("axis-0").setFocus();
    driver.press(Qt::Key_Right);
    VERIFY_HAS(driver.details(), "x[1, 2, 1]\nValue: 21\n");

    driver.child<QComboBox>("row-axis").setFocus();
    driver.press(Qt::Key_Down);
    driver.choose("Export Table as CSV…");
    driver.answer(QString::fromStdString(scratch.path("t")));
    QCOMPARE(contentOf(scratch.path("t.csv")), "12,16,20\n13,17,21\n14,18,22\n15,19,23\n");
  }

  void theTableSharesTheSelection() {
    const Scratch scratch;
    Driver driver;
    driver.drop({scratch.write("x.npy", floatNpy("2, 3, 4", countingFloats()))});
    driver.window().goTo("x[1, 0, 3]");
    driver.settle();
    driver.click(driver.child<QToolButton>("as-table"));
    auto& table = driver.child<QTableView>();
    QCOMPARE(table.currentIndex().data(), "15");
    driver.click(*table.viewport(), table.visualRect(table.model()->index(1, 1)).center());
    driver.press(Qt::Key_Down);
    VERIFY_HAS(driver.details(), "x[1, 2, 1]\nValue: 21\n");
    driver.window().goTo("1, 3, 0");
    VERIFY_HAS(driver.window().message(), "[2, 3, 4]");
  }

  void aLockedRangeStaysForTheNextSlice() {
    const Scratch scratch;
    Driver driver;
    driver.drop({scratch.write("x.npy", floatNpy("2, 3, 4", countingFloats()))});
    const widgets::ColourScale& scale = driver.child<widgets::RangeBar>().scale();
    driver.enter(driver.child<QLineEdit>("range-high"), "5");
    QCOMPARE(std::pair(scale.low, scale.high), std::pair(0.0, 5.0));
    driver.click(driver.child<QToolButton>("range-lock"));
    driver.child<QSlider>("axis-0").setValue(1);
    driver.settle();
    QCOMPARE(scale.high, 5.0);
    driver.click(driver.child<QToolButton>("range-reset"));
    QCOMPARE(std::pair(scale.low, scale.high), std::pair(12.0, 23.0));

    auto& slider = driver.child<widgets::RangeSlider>();
    driver.drag(slider, {6, 20}, slider.rect().center());
    QVERIFY(std::abs(scale.low - 17.5) < 0.1);
  }

  void oneOutlierInMillionsColoursItsPixel() {
    const Scratch scratch;
    std::vector<float> values(size_t{2500} * 2500);
    values[size_t{1234} * 2500 + 777] = 9;
    Driver driver;
    driver.drop({scratch.write("x.npy", floatNpy("2500, 2500", values))});
    const QImage image = driver.child<HeatMapView>().grab().toImage();
    const QPoint expected = pointOfCell(driver, 1234, 777);
    int bright = 0;
    for (int y = -2; y <= 2; ++y) {
      for (int x = -2; x <= 2; ++x) {
        bright += image.pixelColor(expected + QPoint(x, y)) == QColor(0xfde725) ? 1 : 0;
      }
    }
    QVERIFY(bright > 0 && bright <= 4);
  }

  void twoDumpsLeadToTheFirstAndTheWorstDifference() {
    const Scratch scratch;
    std::vector<float> changed = countingFloats();
    changed[5] += 0.5F;
    changed[22] -= 3;
    const std::string same = floatNpy("30,", std::vector<float>(30));
    Driver driver;
    driver.drop(
        {scratch.write("a.npz", zipFile({{"input_ids.npy", same},
                                         {"x.npy", floatNpy("2, 3, 4", countingFloats())}})),
         scratch.write("b.npz", zipFile({{"input_ids.npy", same},
                                         {"x.npy", floatNpy("2, 3, 4", changed)}}))});
    QCOMPARE(driver.headline(), "1 of 2 tensors different");
    QCOMPARE(driver.window().message(), "");
    driver.click(driver.child<QToolButton>("first"));
    VERIFY_HAS(driver.details(), "x[0, 1, 1]\nA: 5\nB: 5.5\nA − B: -0.5");
    driver.press(Qt::Key_F7, Qt::ShiftModifier);
    VERIFY_HAS(driver.details(), "x[1, 2, 2]\nA: 22\nB: 19");

    driver.press(Qt::Key_F5);
    VERIFY_HAS(driver.details(), "x[1, 2, 2]\nA: 22\nB: 19");
    driver.window().workspace().exportTensors(scratch.path("b.npz"));
    driver.settle();
    VERIFY_HAS(driver.window().message(), "would be overwritten");

    driver.enter(driver.child<QLineEdit>("atol"), "3");
    QCOMPARE(driver.headline(), "2 tensors equal");
    driver.choose("Stop Comparing");
    QCOMPARE(driver.headline(), "2 tensors");
  }

  void tensorsOfTwoShapesShowSideAAndF6ShowsTheTable() {
    const Scratch scratch;
    Driver driver;
    driver.drop({scratch.write("a.npz", zipFile({{"x.npy", floatNpy("2, 12", countingFloats())}})),
                 scratch.write("b.npz", zipFile({{"x.npy", floatNpy("3, 8", countingFloats())}}))});
    QVERIFY(driver.child<QToolButton>("side-a").isChecked());
    QVERIFY(driver.child<HeatMapView>().hasFocus());
    driver.press(Qt::Key_F6);
    QCOMPARE(driver.child<QTableView>().model()->columnCount(), 12);
  }

  void f8FindsANanInAnySliceAndTheFilterKeepsIt() {
    const Scratch scratch;
    std::vector<float> values = countingFloats();
    values[18] = NAN;
    Driver driver;
    driver.drop({scratch.write("x.npy", floatNpy("2, 3, 4", values))});
    driver.press(Qt::Key_F8);
    VERIFY_HAS(driver.details(), "x[1, 1, 2]\nValue: nan");
    driver.press(Qt::Key_F, Qt::ControlModifier);
    driver.enter(*QApplication::focusWidget(), "no such name");
    VERIFY_HAS(driver.details(), "x[1, 1, 2]\nValue: nan");
  }

  void aFileThatIsCutShortWhileOpenIsAMessage() {
    const Scratch scratch;
    const std::string whole =
        zipFile({{"big.npy", floatNpy("9,", std::vector<float>(9))},
                 {"input_ids.npy",
                  npyFile("{'descr': '|u1', 'fortran_order': False, 'shape': (1,)}", "x")}});
    Driver driver;
    driver.drop({scratch.write("x.npz", whole)});
    scratch.write("x.npz", whole.substr(0, 40));
    driver.window().workspaces().choose("tensors");
    driver.settle();
    VERIFY_HAS(driver.window().message(), "has changed since it was opened");
  }
};

BATCHSCOPE_SUITE(TensorsViewsTest);

}  // namespace
}  // namespace batchscope::test

#include "tensors_views_test.moc"
