#include <QComboBox>
#include <QMenu>
#include <QPushButton>

#include "app/gui/shell/welcome_page.h"
#include "tests/gui/driver.h"
#include "tests/support/builders.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

constexpr std::string_view threeTokens = R"({"input_ids": [[4, 5, 6]]})";

class OpeningTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void aSampleOpensFromTheWelcomePageAndCloseLeadsBack() {
    Driver driver;
    driver.click(driver.child<QPushButton>("sample-speech"));
    VERIFY_HAS(driver.headline(), "32 sequences");
    VERIFY_HAS(driver.child<QLabel>("device").text(), " ms");
    QVERIFY(driver.lanes().hasFocus());
    driver.press(Qt::Key_W, Qt::ControlModifier);
    QVERIFY(driver.child<gui::WelcomePage>().isVisible());
  }

  void theDialogOpensAFileAndItBecomesRecent() {
    const Scratch scratch;
    const QString path = QString::fromStdString(scratch.write("my bätch.json", threeTokens));
    {
      Driver driver({}, gui::Preferences::Storage::OnDisk);
      driver.press(Qt::Key_O, Qt::ControlModifier);
      driver.answer(path);
      VERIFY_HAS(driver.headline(), "3 tokens");
    }
    Driver later({}, gui::Preferences::Storage::OnDisk);
    for (QMenu* menu : later.window().findChildren<QMenu*>()) {
      Q_EMIT menu->aboutToShow();
    }
    later.choose(path);
    VERIFY_HAS(later.headline(), "3 tokens");
  }

  void aBadFileIsAMessageAndTheOpenOneStays() {
    const Scratch scratch;
    Driver driver;
    driver.drop({scratch.write("good.json", threeTokens)});
    driver.click(driver.lanes(), driver.pointOfSlot(1));
    driver.drop({scratch.write("<b>bad.npz", "")});
    VERIFY_HAS(driver.window().message(), "<b>bad.npz: is empty");
    VERIFY_HAS(driver.headline(), "3 tokens");
    VERIFY_HAS(driver.details(), "Row 0, index 1");
    driver.drop({scratch.path("good.json")});
    QCOMPARE(driver.window().message(), "");
  }

  void unknownNamesAreGivenRolesInTheWindow() {
    const Scratch scratch;
    Driver driver;
    driver.drop({scratch.write("odd.json", R"({"x": [[4, 9]], "replacement_lens": [5]})")});
    QCOMPARE(driver.window().workspace().title(), "Tensors");
    driver.window().workspaces().choose("packing");
    driver.settle();
    QTest::keyClicks(&driver.child<QComboBox>("role-input_ids"), "x");
    driver.settle();
    VERIFY_HAS(driver.window().message(), "--placeholder-id");
    driver.enter(driver.child<QLineEdit>("placeholder-id"), "9");
    QCOMPARE(driver.window().message(), "");
    VERIFY_HAS(driver.headline(), "6 tokens");
  }

  void theBatchesOfADumpAreOffered() {
    const Scratch scratch;
    Driver driver;
    driver.drop(
        {scratch.write("two.json", R"([{"input_ids": [[1, 2]]}, {"input_ids": [[1, 2, 3, 4]]}])")});
    VERIFY_HAS(driver.headline(), "2 tokens");
    driver.child<QComboBox>("batch").setFocus();
    driver.press(Qt::Key_Down);
    VERIFY_HAS(driver.headline(), "4 tokens");
    scratch.write("two.json", R"({"a": {"input_ids": [[1]]}, "b": {"input_ids": [[1, 2]]}})");
    driver.press(Qt::Key_F5);
    VERIFY_HAS(driver.window().message(), "no batch named 1");
    VERIFY_HAS(driver.headline(), "1 token");
    driver.drop({scratch.write("one.json", threeTokens)});
    VERIFY_HAS(driver.headline(), "3 tokens");
  }

  void aRoleIsOfferedOnlyTheTensorsOfItsOwnBatch() {
    Driver driver;
    driver.openSample("micro-batches");
    const auto& labels = driver.child<QComboBox>("role-labels");
    QVERIFY(labels.findText("input_ids") >= 0);
    QCOMPARE(labels.findText("0.input_ids"), -1);
  }

  void reloadKeepsZoomAndSelectionEvenIfTheBatchShrinks() {
    const Scratch scratch;
    const auto write = [&scratch](int id, int count) {
      return scratch.write(
          "input_ids.json",
          "[" + QStringList(count, QString::number(id)).join(",").toStdString() + "]");
    };
    Driver driver;
    driver.drop({write(7, 500)});
    driver.window().goTo("300");
    driver.settle();
    const widgets::AxisWindow zoom = driver.lanes().axis().window();
    write(88, 500);
    driver.press(Qt::Key_F5);
    VERIFY_HAS(driver.details(), "index 300\nToken: 88");
    QCOMPARE(driver.lanes().axis().window(), zoom);
    write(9, 3);
    driver.press(Qt::Key_F5);
    VERIFY_HAS(driver.details(), "index 2\nToken: 9");
  }

  void workCanBeCancelledOrClosedOn() {
    Driver driver;
    driver.openSample("tiny");
    driver.window().document().open({"long-context", true});
    driver.choose("Cancel Work");
    QCOMPARE(driver.window().message(), "Cancelled.");
    VERIFY_HAS(driver.headline(), "16 tokens");

    driver.window().document().open({"long-context", true});
    driver.choose("Close");
    driver.openSample("speech");
    VERIFY_HAS(driver.headline(), "32 sequences");
  }

  void screenshotsNeedNoDisplay() {
    const Scratch scratch;
    scratch.write("in.json", threeTokens);
    const auto run = [&scratch](const QString& line) { return runShell(scratch.path(""), line); };
    const auto image = [&scratch] { return QImage(QString::fromStdString(scratch.path("s.png"))); };

    const ProgramResult missing = run("batchscope none.npz --screenshot s.png");
    QCOMPARE(missing.exitCode, 2);
    VERIFY_HAS(missing.err, "none.npz");
    QVERIFY(image().isNull());
    QCOMPARE(run("batchscope in.json").exitCode, 2);
    QCOMPARE(run("batchscope in.json --screenshot s.png --size big").exitCode, 2);

    const ProgramResult light =
        run("batchscope in.json --cp 2 --workspace packing --screenshot s.png");
    QCOMPARE(std::pair(light.exitCode, light.err), std::pair(0, QString()));
    QCOMPARE(image().size(), QSize(1600, 1000));
    QVERIFY(image().pixelColor(800, 5).lightness() > 200);
    QCOMPARE(run("batchscope in.json --theme dark --size 1366x768 --screenshot s.png").exitCode, 0);
    QCOMPARE(image().size(), QSize(1366, 768));
    QVERIFY(image().pixelColor(800, 5).lightness() < 60);
  }
};

BATCHSCOPE_SUITE(OpeningTest);

}  // namespace
}  // namespace batchscope::test

#include "opening_test.moc"
