#include <filesystem>

#include <QHeaderView>
#include <QLineEdit>
#include <QTableView>
#include <QToolButton>

#include "app/gui/workspaces/dataset_workspace.h"
#include "engine/dataset/dataset.h"
#include "tests/gui/driver.h"
#include "tests/support/dataset_case.h"
#include "tests/support/suite.h"
#include "widgets/dataset/histogram_view.h"

namespace batchscope::test {
namespace {

void clickLine(Driver& driver, const QAbstractItemView& view, int line) {
  driver.click(*view.viewport(), view.visualRect(view.model()->index(line, 0)).center());
}

QString rowsListed(Driver& driver) {
  return driver.child<QLabel>("listed").text();
}

QString firstRowListed(Driver& driver) {
  return driver.child<QTableView>("rows-table").model()->index(0, 0).data().toString();
}

std::string writeRowsWithOneFault(const Scratch& scratch) {
  DatasetRows rows = soundRows(5000);
  rows[4217]["labels"][6] = -7;
  return scratch.write("rows.jsonl", jsonLinesOf(rows));
}

class DatasetViewsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void aDatasetLeadsToItsOneBadRow() {
    const Scratch scratch;
    Driver driver;
    driver.drop({writeRowsWithOneFault(scratch)});
    QCOMPARE(driver.window().workspace().title(), "Dataset");
    QCOMPARE(rowsListed(driver), "5,000 rows");

    clickLine(driver, driver.child<widgets::RuleFilterList>().view(), 1);
    QCOMPARE(rowsListed(driver), "1 of 5,000 rows");
    QCOMPARE(firstRowListed(driver), "4,217");
    clickLine(driver, driver.child<QTableView>("rows-table"), 0);
    QCOMPARE(driver.window().workspace().title(), "Packing");
    VERIFY_HAS(driver.details(), "Row 4,217, index 6");
    VERIFY_HAS(driver.details(), "-7");
    driver.window().workspaces().showView("sequences");
    driver.settle();
    QCOMPARE(driver.child<QTableView>("sequences").model()->index(0, 1).data().toString(), "4,217");
  }

  void aClickNearAMarkOpensTheRowThatOffends() {
    const Scratch scratch;
    Driver driver;
    driver.drop({writeRowsWithOneFault(scratch)});
    auto& plot = driver.child<widgets::RowsPlot>();
    const QRect lane = plot.laneOfFinding(0);
    driver.click(plot, {lane.left() + lane.width() * 4217 / 5000 + 3, lane.center().y()});
    QCOMPARE(driver.window().workspace().title(), "Packing");
    VERIFY_HAS(driver.details(), "-7");
  }

  void theRowsAreSortedAndFilteredByLength() {
    const Scratch scratch;
    Driver driver;
    driver.drop({writeRowsWithOneFault(scratch)});
    driver.child<QTableView>("rows-table").sortByColumn(1, Qt::DescendingOrder);
    driver.settle();
    QCOMPARE(firstRowListed(driver), "4");

    auto& lengths = driver.child<widgets::HistogramView>("lengths");
    driver.click(lengths, lengths.columnOf(12).center());
    QCOMPARE(rowsListed(driver), "1,000 of 5,000 rows");
    QCOMPARE(firstRowListed(driver), "2");
  }

  void aSearchListsTheRowsWithItsText() {
    const Scratch scratch;
    const ToyModel model(chatMlModel());
    Driver driver(flags("--tokenizer " + model.folder()));
    driver.drop({scratch.write("chats.jsonl", jsonLinesOf({chatRow(model, numberedChat(5)),
                                                           chatRow(model, numberedChat(77))}))});
    driver.enter(*driver.child<widgets::SearchBar>().findChild<QLineEdit*>(), "is 77");
    QCOMPARE(rowsListed(driver), "1 of 2 rows");
    QCOMPARE(firstRowListed(driver), "1");
  }

  void aSettingScansAgain() {
    const Scratch scratch;
    Driver driver;
    driver.drop({writeRowsWithOneFault(scratch)});
    driver.window().document().changeSetting(dataset::rowsOption, {"100:200"});
    driver.settle();
    QCOMPARE(rowsListed(driver), "100 rows");
    QCOMPARE(firstRowListed(driver), "100");
    QVERIFY(driver.window().workspace().outcome().findings.empty());
  }

  void planUsesTheLengthsOfTheSplitThatIsShown() {
    Driver driver;
    driver.drop({dataFile("datasets/saved")});
    driver.pick("split", "test");
    QCOMPARE(rowsListed(driver), "1 row");
    driver.pick("split", "train");
    driver.window().workspaces().choose("plan");
    driver.settle();
    QCOMPARE(driver.window().workspace().title(), "Plan");
    VERIFY_HAS(driver.headline(), "6 sequences");
  }

  void theVerdictCoversEverySplit() {
    const Scratch scratch;
    DatasetRows bare = soundRows(20);
    for (auto& row : bare) {
      row.erase("labels");
    }
    scratch.write("ds/train.jsonl", jsonLinesOf(soundRows(20)));
    scratch.write("ds/validation.jsonl", jsonLinesOf(bare));
    Driver driver;
    driver.drop({scratch.path("ds")});
    for (const char* split : {"train", "validation"}) {
      driver.pick("split", split);
      VERIFY_HAS(driver.child<QToolButton>("verdict").text(), "no labels in 1 of 2 splits");
      QVERIFY(!driver.window().workspace().outcome().isVouchedFor);
    }
  }

  void cancellingStopsTheScan() {
    const Scratch scratch;
    Driver driver;
    gui::MainWindow& window = driver.window();
    // The scan starts on this signal, and cannot be delivered before the slot below has run.
    connect(&window.document(), &gui::Document::batchChanged, &window.jobs(),
            &gui::JobRunner::cancelAll);
    driver.drop({writeRowsWithOneFault(scratch)});
    QCOMPARE(window.workspace().outcome().problem, "Cancelled.");
    QVERIFY(!window.workspace().outcome().isVouchedFor);
  }

  void cancellingStopsASearch() {
    const Scratch scratch;
    const ToyModel model(chatMlModel());
    Driver driver(flags("--tokenizer " + model.folder()));
    driver.drop({scratch.write("chats.jsonl", jsonLinesOf({chatRow(model, numberedChat(5)),
                                                           chatRow(model, numberedChat(77))}))});
    driver.child<widgets::SearchBar>().findChild<QLineEdit*>()->insert("is 77");
    driver.choose("Cancel Work");
    QCOMPARE(rowsListed(driver), "2 rows");
  }

  void aCancelledExportLeavesNoFile() {
    const Scratch scratch;
    const Scratch out;
    Driver driver;
    driver.drop({writeRowsWithOneFault(scratch)});
    gui::MainWindow& window = driver.window();
    window.workspace().exportTable(out.path("rows.csv"));
    // No events are handled here, so the export is under way, but has not been delivered.
    const QDeadlineTimer deadline(60'000);
    while (std::filesystem::is_empty(out.path("")) && !deadline.hasExpired()) {
      QTest::qSleep(1);
    }
    window.jobs().cancelAll();
    QCOMPARE(window.message(), "Cancelled. Nothing was exported.");
    QTRY_VERIFY(std::filesystem::is_empty(out.path("")));

    window.workspace().exportTable(out.path("rows.csv"));
    driver.settle();
    QCOMPARE(std::ranges::count(contentOf(out.path("rows.csv")), '\n'), 5001);
  }

  void aDamagedFileGetsNoGreenVerdict() {
    const Scratch scratch;
    Driver driver;
    driver.drop({scratch.write("cut.parquet",
                               contentOf(dataFile("datasets/rows.parquet")).substr(0, 900))});
    const gui::Outcome outcome = driver.window().workspace().outcome();
    VERIFY_HAS(outcome.problem, "cut off");
    QVERIFY(!outcome.isVouchedFor);
  }
};

BATCHSCOPE_SUITE(DatasetViewsTest);

}  // namespace
}  // namespace batchscope::test

#include "dataset_views_test.moc"
