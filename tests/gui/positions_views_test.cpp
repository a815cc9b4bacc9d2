#include <QAbstractItemModelTester>
#include <QCheckBox>
#include <QComboBox>
#include <QPushButton>
#include <QSlider>
#include <QTableView>
#include <QToolButton>

#include "engine/positions/typed_layout.h"
#include "tests/gui/driver.h"
#include "tests/support/builders.h"
#include "tests/support/devices.h"
#include "tests/support/one_call.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"
#include "widgets/common/theme.h"
#include "widgets/positions/curves_view.h"
#include "widgets/positions/space_view.h"

namespace batchscope::test {
namespace {

using widgets::SpaceView;

void typeLayout(Driver& driver, const QString& layout) {
  driver.choose("Type a Prompt's Layout");
  driver.enter(driver.child<QLineEdit>("prompt-layout"), layout);
}

QString patchAt(Driver& driver, int line, int column) {
  return driver.child<QTableView>("patches").model()->index(line, column).data().toString();
}

class PositionsViewsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void aPickIn3dIsSelectedEverywhere() {
    Driver driver;
    typeLayout(driver, "text 2, image 4x6, text 2");
    auto& space = driver.child<SpaceView>();
    driver.click(space, space.pointOfToken(8));
    VERIFY_HAS(driver.details(), "Row 0, index 8\nhf-4.51: t, h, w = (3, 4, 5)");
    const QModelIndex patch = driver.child<QTableView>("patches").currentIndex();
    QCOMPARE(std::pair(patch.row(), patch.column()), std::pair(1, 2));
    QCOMPARE(driver.child<QTableView>("segments").currentIndex().row(), 1);

    driver.window().workspaces().choose("packing");
    driver.settle();
    VERIFY_HAS(driver.details(), "Row 0, index 8\nToken: 151655 (placeholder)");
    QVERIFY(!driver.lanes().laneRect("vision").isEmpty());
    driver.click(driver.lanes(), driver.pointOfSlot(4));
    driver.window().workspaces().choose("positions");
    driver.settle();
    VERIFY_HAS(driver.details(), "t, h, w = (3, 3, 4)");
  }

  void turningSnappingAndIsolatingMoveThePoints() {
    Driver driver;
    typeLayout(driver, "text 6, video 2x4x4, text 6");
    auto& space = driver.child<SpaceView>();
    const QPoint before = space.pointOfToken(0);
    driver.drag(space, space.rect().center(), space.rect().center() + QPoint(60, 20));
    QVERIFY(space.pointOfToken(0) != before);
    VERIFY_HAS(driver.details(), "qwen2.5-vl");

    // Seen along t, the two frames lie on each other, and the nearer one is picked.
    driver.click(driver.child<QToolButton>("along-t"));
    QCOMPARE(space.pointOfToken(8), space.pointOfToken(12));
    driver.click(space, space.pointOfToken(12));
    VERIFY_HAS(driver.details(), "Row 0, index 8");

    const int apart = space.pointOfToken(8).x() - space.pointOfToken(7).x();
    driver.click(driver.child<QToolButton>("isolate"));
    QVERIFY(space.pointOfToken(8).x() - space.pointOfToken(7).x() > apart);
    const QPoint fixed = space.pointOfToken(8);
    driver.wheel(space, fixed, -2);
    QVERIFY((space.pointOfToken(8) - fixed).manhattanLength() <= 1);
  }

  void aTypedLayoutKeepsTheFocusAndF6LooksAlongT() {
    Driver driver;
    driver.choose("Type a Prompt's Layout");
    auto& field = driver.child<QLineEdit>("prompt-layout");
    QVERIFY(field.hasFocus());
    QCOMPARE(field.selectedText(), field.text());
    driver.enter(field, "text 6, video 2x4x4, text 6");
    QVERIFY(field.hasFocus());

    driver.press(Qt::Key_F6);
    const auto& space = driver.child<SpaceView>();
    QCOMPARE(space.pointOfToken(8), space.pointOfToken(12));
  }

  void theFrameSliderKeepsThePatch() {
    for (const auto& [model, second] : {std::pair{"qwen2.5-vl", "5,2,3"}, {"qwen3-vl", "8,8,9"}}) {
      Driver driver(flags(std::string("--model ") + model));
      typeLayout(driver, "text 1, video 3x2x4 @1.5");
      auto& patches = driver.child<QTableView>("patches");
      const QAbstractItemModelTester tester(patches.model());
      driver.click(*patches.viewport(), patches.visualRect(patches.model()->index(0, 1)).center());
      driver.child<QSlider>("frame").setValue(1);
      VERIFY_HAS(driver.details(), "step 1, line 0, column 1");
      QCOMPARE(patchAt(driver, 0, 1), second);
    }
  }

  void theFirstDifferenceIsAKeyAway() {
    Driver driver;
    driver.openSample("swapped-grid");
    QCOMPARE(driver.child<QComboBox>("shown").currentText(), "dump");
    driver.press(Qt::Key_F7);
    VERIFY_HAS(driver.details(),
               "Finding: positions.mismatch\ndump: t, h, w = (11, 12, 11)\nhf-4.51: t, h, w = (11, "
               "11, 16)");
    auto& picture = driver.child<QWidget>("patch-picture");
    const QImage withDumpsIds = picture.grab().toImage();

    driver.child<QComboBox>("shown").setFocus();
    driver.press(Qt::Key_Down);
    QVERIFY(picture.grab().toImage() != withDumpsIds);
  }

  void curvesAndTheSegmentTableSelect() {
    Driver driver;
    driver.openSample("packed-vision");
    auto& curves = driver.child<widgets::CurvesView>();
    driver.click(curves.canvas(), curves.pointOf(100, 10));
    VERIFY_HAS(driver.details(), "Row 0, index 100");
    VERIFY_HAS(driver.details(), "video 3×8×12");

    auto& table = driver.child<QTableView>("segments");
    const QAbstractItemModelTester tester(table.model());
    table.sortByColumn(3, Qt::AscendingOrder);
    driver.settle();
    table.scrollToTop();
    driver.click(*table.viewport(), table.visualRect(table.model()->index(0, 3)).center());
    VERIFY_HAS(driver.details(), "text\nTokens: 2");
  }

  void aCompactPromptIsExpandedByItsCure() {
    const Scratch scratch;
    Driver driver;
    driver.drop({scratch.write(
        "p.json", R"({"input_ids": [7, 151652, 151653, 7], "image_grid_thw": [[1, 8, 8]]})")});
    driver.click(driver.child<QPushButton>("cure"));
    VERIFY_HAS(driver.headline(), "20 tokens");
    driver.child<SpaceView>().setFocus();
    driver.press(Qt::Key_End);
    VERIFY_HAS(driver.details(), "index 19");

    driver.press(Qt::Key_E, Qt::ControlModifier);
    driver.answer(QString::fromStdString(scratch.path("window")));
    QCOMPARE(
        runShell(scratch.path(""),
                 "batchscope-cli positions p.json --expand -o cli.npz && cmp cli.npz window.npz")
            .exitCode,
        0);

    // The batch itself has no such slot.
    driver.window().workspaces().choose("packing");
    driver.settle();
    VERIFY_HAS(driver.details(), "1 sequence in 1 row of 4");
  }

  void gridsThatDoNotFitStillDraw() {
    const Scratch scratch;
    Driver driver;
    for (const char* grids :
         {"[[1, 4, 4]]", "[[1, 3, -2]]", "[[4000000000, 4000000000, 4000000000]]"}) {
      driver.drop({scratch.write(
          "p.json", std::string(R"({"input_ids": [151652, 151655, 151655, 151655, 151653],
        "image_grid_thw": )") +
                        grids + "}")});
      QVERIFY(worstOf(driver.window().workspace().outcome().findings) == Severity::Error);
      auto& space = driver.child<SpaceView>();
      driver.click(space, space.pointOfToken(4));
      VERIFY_HAS(driver.details(), "Row 0, index 4");
    }
  }

  void aBadLayoutIsAMessageAndTheOldOneStays() {
    Driver driver;
    typeLayout(driver, "text 3, image 5x5");
    VERIFY_HAS(driver.window().message(), "\"image 5x5\" is in patches");
    driver.enter(driver.child<QLineEdit>("prompt-layout"), "video 99999x9998x9998");
    VERIFY_HAS(driver.window().message(), "more than");
    driver.enter(driver.child<QLineEdit>("prompt-layout"), "photo");
    VERIFY_HAS(driver.window().message(), "\"photo\" is none of");
    QVERIFY(driver.window().workspace().hasResult());
  }

  void everyModelTakesTheExampleLayout() {
    const Context context = contextOn(*allDevices().front());
    for (const std::string_view model : positions::modelNames()) {
      const Settings settings = flags("--model " + std::string(model));
      const Dump dump =
          positions::dumpOfLayout(positions::exampleLayout, settings, context.progress);
      QVERIFY(checkDump(context, dump, settings).findings().empty());
    }
  }

  void aMillionTokensAreThinnedButNoDifferenceIsLost() {
    const Context context = contextOn(*allDevices().front());
    const Dump dump =
        positions::dumpOfLayout("text 9, video 250x128x128, text 9", {}, context.progress);
    positions::PositionsView view = positionsForView(
        context, intake::Intake(dump, {}).makeBatch(context, 0), {"vllm", "hf-4.51"});
    view.differing = HostArray<int64_t>::copyOf(Ints{777'777});
    const widgets::PointCloud cloud = widgets::cloudOf(view, {0, 3});
    QVERIFY(cloud.isThinned && cloud.points.size() < 60'000);
    QCOMPARE(std::ranges::count(cloud.points, 777'777, &widgets::CloudPoint::token), 2);
    QCOMPARE(cloud.most.t, view.shown.positions[view.prompt.tokenCount() - 1].t);
  }
};

BATCHSCOPE_SUITE(PositionsViewsTest);

}  // namespace
}  // namespace batchscope::test

#include "positions_views_test.moc"
