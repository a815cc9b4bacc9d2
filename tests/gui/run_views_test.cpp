#include <filesystem>

#include <QCheckBox>
#include <QTableView>
#include <QToolButton>

#include "app/gui/workspaces/run_workspace.h"
#include "tests/gui/driver.h"
#include "tests/support/run_case.h"
#include "tests/support/shard_case.h"
#include "tests/support/suite.h"
#include "widgets/run/files_table.h"
#include "widgets/run/filter_list.h"
#include "widgets/run/run_plot.h"

namespace batchscope::test {
namespace {

constexpr int64_t stepsOfRun = 30;
constexpr int64_t ranksOfRun = 2;
constexpr int64_t faultyStep = 17;
constexpr int64_t faultyIndex = faultyStep * ranksOfRun + 1;

std::string writeRunWithOneFault(const Scratch& scratch) {
  std::string run = writeCleanRun(scratch, stepsOfRun, ranksOfRun);
  scratch.write("run/step_17/rank_1.json", faultyDump(6 + faultyStep, 1));
  return run;
}

void waitForRun(Driver& driver) {
  if (!QTest::qWaitFor([&driver] { return !driver.window().runWorkspace().isChecking(); },
                       120'000)) {
    throw std::runtime_error("the run was not checked");
  }
  driver.settle();
}

void openRun(Driver& driver, const std::string& path) {
  driver.drop({path});
  waitForRun(driver);
}

void clickDump(Driver& driver, int64_t index, const QString& lane = "findings") {
  auto& plot = driver.child<widgets::RunPlot>();
  driver.click(plot, plot.pointOf(index, lane));
}

void filterBy(Driver& driver, const QString& text) {
  const QAbstractItemView& view = driver.child<widgets::FilterList>().view();
  const QModelIndex row =
      view.model()->match(view.model()->index(0, 0), Qt::DisplayRole, text).value(0);
  if (!row.isValid()) {
    throw std::runtime_error("no such filter: " + text.toStdString());
  }
  driver.click(*view.viewport(), view.visualRect(row).center());
}

int filesListed(Driver& driver) {
  return driver.child<widgets::FilesTable>().view().model()->rowCount();
}

QString openBatch(Driver& driver) {
  return driver.child<QLabel>("open-batch").text();
}

QString statusOfRun(Driver& driver) {
  return driver.window().runWorkspace().findChild<widgets::ViewHeading*>()->accessibleName();
}

class RunViewsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void aFolderLeadsToItsOneFaultyStep() {
    const Scratch scratch;
    Driver driver;
    openRun(driver, writeRunWithOneFault(scratch));
    QCOMPARE(driver.window().workspace().title(), "Run");
    QCOMPARE(filesListed(driver), stepsOfRun * ranksOfRun);

    filterBy(driver, "padding-supervised");
    QCOMPARE(filesListed(driver), 1);
    clickDump(driver, faultyIndex);
    QCOMPARE(driver.window().workspace().title(), "Packing");
    QCOMPARE(openBatch(driver), "step 17, rank 1");
    // Its 23 tokens are followed by two slots of padding, and the first is taught to write the
    // second.
    VERIFY_HAS(driver.details(), "Row 0, index 24");
  }

  void pageKeysStepThroughBatchesAndKeepSettingsAndView() {
    const Scratch scratch;
    Driver driver;
    openRun(driver, writeRunWithOneFault(scratch));
    clickDump(driver, faultyIndex);
    driver.window().document().changeSetting(options::padId, {"0"});
    driver.settle();
    driver.lanes().axis().moveTo({4, 12}, widgets::Motion::Jump);
    const auto zoom = driver.lanes().axis().window();

    driver.press(Qt::Key_PageDown);
    QCOMPARE(openBatch(driver), "step 18, rank 0");
    VERIFY_HAS(driver.headline(), "24 tokens");
    driver.press(Qt::Key_PageDown, Qt::ShiftModifier);
    QCOMPARE(openBatch(driver), "step 19, rank 0");
    driver.press(Qt::Key_PageUp);
    QCOMPARE(openBatch(driver), "step 18, rank 1");

    QCOMPARE(driver.window().workspace().title(), "Packing");
    QCOMPARE(driver.lanes().axis().window().first, zoom.first);
    QCOMPARE(driver.lanes().axis().window().span, zoom.span);
    QVERIFY(driver.window().document().userSettings().has(options::padId));
  }

  void steppingFollowsTheFilterAndPassesUnreadableFiles() {
    const Scratch scratch;
    const std::string run = writeRunWithOneFault(scratch);
    scratch.write("run/step_20/rank_0.json", cutDump());
    scratch.write("run/step_25/rank_0.json", faultyDump());
    // The dumps of this run grow with each step.
    Driver driver(flags("--ignore drift"));
    openRun(driver, run);
    filterBy(driver, "Faulty ones");
    QCOMPARE(filesListed(driver), 3);
    clickDump(driver, faultyIndex);
    driver.press(Qt::Key_PageDown);
    QCOMPARE(openBatch(driver), "step 25, rank 0");
    driver.press(Qt::Key_PageDown);
    QCOMPARE(openBatch(driver), "step 25, rank 0");
  }

  void aReportOpensItsDumpsWithItsFlags() {
    const Scratch scratch;
    auditInto(scratch.path("audit.jsonl"), {writeCleanRun(scratch, 3)}, "--vocab-size 17");
    Driver driver;
    openRun(driver, scratch.path("audit.jsonl"));
    filterBy(driver, "Faulty ones");
    QCOMPARE(filesListed(driver), 1);
    clickDump(driver, 2);
    QCOMPARE(openBatch(driver), "step 2, rank 0");
    QCOMPARE(driver.window().workspace().outcome().findings.at(0).severity, Severity::Error);
  }

  void aReportWhoseDumpsAreGoneStaysOpen() {
    const Scratch scratch;
    auditInto(scratch.path("audit.jsonl"), {writeRunWithOneFault(scratch)});
    std::filesystem::remove_all(scratch.path("run"));
    Driver driver;
    openRun(driver, scratch.path("audit.jsonl"));
    clickDump(driver, faultyIndex);
    VERIFY_HAS(driver.window().message(), "rank_1.json");
    QCOMPARE(filesListed(driver), stepsOfRun * ranksOfRun);
  }

  void aStepIsFoundByItsNumber() {
    const Scratch scratch;
    Driver driver;
    openRun(driver, writeRunWithOneFault(scratch));
    driver.window().goTo("17:1");
    driver.settle();
    VERIFY_HAS(driver.details(), "step_17/rank_1.json");
    VERIFY_HAS(driver.details(), "padding-supervised");
  }

  void aFolderOfShardsLeadsToTheOffendingToken() {
    const Scratch scratch;
    const std::string run = writeShardedRun(scratch, 5, 2, 2);
    plantLabelAtSeam(scratch, 3, 1);
    Driver driver;
    openRun(driver, run);
    filterBy(driver, "label-mismatch");
    QCOMPARE(filesListed(driver), 1);
    clickDump(driver, 15);
    QCOMPARE(openBatch(driver), "step 3, rank 3");
    VERIFY_HAS(driver.headline(), "3 sequences · 96 tokens");
    VERIFY_HAS(driver.details(), "Row 0, index 11");
    VERIFY_HAS(driver.details(), "1, as its slot 7");
    VERIFY_HAS(driver.details(), "label-mismatch");
  }

  void aRepeatLeadsToItsOriginal() {
    const Scratch scratch;
    const std::string run = writeShardedRun(scratch, 4, 1, 2);
    for (int64_t file = 0; file < 4; ++file) {
      scratch.write(dumpName(4 + file / 2, file % 2),
                    contentOf(scratch.path(dumpName(file / 2, file % 2))));
    }
    Driver driver;
    openRun(driver, run);
    VERIFY_HAS(QString::fromStdString(driver.window().workspace().outcome().findings.at(0).message),
               "steps 4 to 5 repeat 0 to 1");
    filterBy(driver, "batch-repeated");
    QCOMPARE(filesListed(driver), 4);
    driver.window().goTo("5:1");
    driver.settle();
    VERIFY_HAS(driver.details(), "step 1, rank 1");
    driver.click(driver.child<QToolButton>("original"));
    VERIFY_HAS(driver.details(), "step_1_rank_1.json");

    clickDump(driver, 8, "repeats");
    QCOMPARE(openBatch(driver), "step 0, rank 0");
  }

  void followWaitsForTheOtherShardsOfAStep() {
    const Scratch scratch;
    const std::string run = writeShardedRun(scratch, 3, 1, 2);
    const std::string late = contentOf(scratch.path(dumpName(2, 1)));
    std::filesystem::remove(scratch.path(dumpName(2, 1)));
    Driver driver;
    openRun(driver, run);
    QCOMPARE(driver.window().workspace().outcome().findings.at(0).rule->id, "run.shard-missing");

    driver.child<QCheckBox>("follow").setChecked(true);
    QTRY_VERIFY_WITH_TIMEOUT(statusOfRun(driver).contains("waiting for 1 file"), 60'000);
    QVERIFY(driver.window().workspace().outcome().findings.empty());
    scratch.write(dumpName(2, 1), late);
    QTRY_COMPARE_WITH_TIMEOUT(filesListed(driver), 6, 60'000);
    QVERIFY(driver.window().workspace().outcome().findings.empty());
    VERIFY_HAS(driver.headline(), "288 tokens");
  }

  void followWaitsForAHalfWrittenFile() {
    const Scratch scratch;
    Driver driver;
    openRun(driver, writeCleanRun(scratch, 2));
    auto& follow = driver.child<QCheckBox>("follow");
    driver.click(follow, QPoint(8, follow.height() / 2));

    scratch.write("run/step_2/rank_0.json", cutDump());
    QTRY_VERIFY_WITH_TIMEOUT(statusOfRun(driver).contains("waiting for 1 file"), 60'000);
    QCOMPARE(filesListed(driver), 2);
    QVERIFY(driver.window().workspace().outcome().findings.empty());

    scratch.write("run/step_2/rank_0.json", faultyDump());
    QTRY_COMPARE_WITH_TIMEOUT(filesListed(driver), 3, 60'000);
    QVERIFY(!statusOfRun(driver).contains("waiting for"));
    QCOMPARE(driver.window().workspace().outcome().findings.at(0).rule->id,
             "packing.padding-supervised");
  }

  void followShowsTheOpenBatchAgainWhenItIsRewritten() {
    const Scratch scratch;
    Driver driver;
    openRun(driver, writeCleanRun(scratch, 2));
    driver.child<QCheckBox>("follow").setChecked(true);
    clickDump(driver, 1, "tokens");
    VERIFY_HAS(driver.headline(), "7 tokens");
    scratch.write("run/step_1/rank_0.json", cleanDump(40));
    QTRY_VERIFY_WITH_TIMEOUT(driver.headline().contains("40 tokens"), 60'000);
  }
};

BATCHSCOPE_SUITE(RunViewsTest);

}  // namespace
}  // namespace batchscope::test

#include "run_views_test.moc"
#include "widgets/common/view_heading.h"
