#include <filesystem>

#include <QCheckBox>

#include "tests/gui/driver.h"
#include "tests/support/program.h"
#include "tests/support/shard_case.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

std::optional<int64_t> litShard(Driver& driver) {
  return driver.window().document().batch()->joinedSplit()->chosenRank;
}

class ShardViewsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void aShardOpensAsItsWholeBatchWithASwitchBack() {
    const Scratch scratch;
    writeShardedRun(scratch, 1, 2, 2);
    Driver driver;
    driver.drop({scratch.path(dumpName(0, 3))});
    VERIFY_HAS(driver.headline(), "3 sequences · 96 tokens");
    QCOMPARE(litShard(driver), 1);

    for (const char* headline : {"one of 2 CP shards", "96 tokens"}) {
      auto& whole = driver.child<QCheckBox>("whole-batch");
      driver.click(whole, QPoint(8, whole.height() / 2));
      VERIFY_HAS(driver.headline(), headline);
    }
  }

  void eachSliceFindsItsNeighbours() {
    const Scratch scratch;
    writeShardedRun(scratch, 1, 1, 4, Cut::Slices, false);
    Driver driver;
    for (int64_t rank = 0; rank < 4; ++rank) {
      driver.drop({scratch.path(dumpName(0, rank))});
      VERIFY_HAS(driver.headline(), "96 tokens");
      QCOMPARE(litShard(driver), rank);
    }
  }

  void aShardWhoseGroupIsNotThereOpensAsItIs() {
    const Scratch scratch;
    writeShardedRun(scratch, 1, 1, 2);
    scratch.write(dumpName(0, 1), "{");
    Driver driver;
    driver.drop({scratch.path(dumpName(0, 0))});
    VERIFY_HAS(driver.headline(), "one of 2 CP shards");
  }

  void aNoteOnJoinedShardsDoesNotFailAScreenshot() {
    const Scratch scratch;
    scratch.write("rank_0.json",
                  R"({"input_ids": [[21, 35, 17, 48]], "labels": [[35, 17, 48, 5]]})");
    scratch.write("rank_1.json",
                  R"({"input_ids": [[22, 36, 18, 49]], "labels": [[36, 18, 49, 6]]})");
    const ProgramResult result =
        runShell(scratch.path(""), "batchscope rank_0.json rank_1.json --cp 2 --screenshot s.png");
    QCOMPARE(result.exitCode, 0);
    VERIFY_HAS(result.err, "give --cut");
    QVERIFY(std::filesystem::exists(scratch.path("s.png")));
  }

  void droppedShardsAreJoinedByOneJob() {
    const Scratch scratch;
    writeShardedRun(scratch, 1, 1, 2);
    const std::vector paths{scratch.path(dumpName(0, 0)), scratch.path(dumpName(0, 1))};
    Driver driver;
    gui::MainWindow& window = driver.window();
    window.openFiles(paths);
    // The worker takes jobs in order, so this one runs after the first job of the opening.
    bool wasOpen = false;
    window.jobs().submit(
        "probe", [](const Context& /*context*/) { return 0; },
        [&](int /*result*/) { wasOpen = window.document().isOpen(); },
        [](const QString& /*message*/) {});
    driver.settle();
    QVERIFY(wasOpen);
    VERIFY_HAS(driver.headline(), "96 tokens");
  }

  void anExportSparesEveryShardOfTheBatch() {
    const Scratch scratch;
    writeShardedRun(scratch, 1, 1, 2);
    const std::string sibling = scratch.path(dumpName(0, 1));
    const std::string before = contentOf(sibling);
    Driver driver;
    driver.drop({scratch.path(dumpName(0, 0))});
    for (const bool showsShard : {false, true}) {
      driver.window().document().setShowsShard(showsShard);
      driver.settle();
      driver.window().exportPage(QString::fromStdString(sibling));
      driver.settle();
      VERIFY_HAS(driver.window().message(), "would be overwritten");
      QVERIFY(contentOf(sibling) == before);
    }
  }

  void droppedShardsAreJoinedAndOtherDumpsCompared() {
    const Scratch scratch;
    writeShardedRun(scratch, 2, 1, 4);
    std::vector<std::string> paths;
    for (const int64_t rank : {2, 0, 3, 1}) {
      paths.push_back(scratch.write(std::string(paths.size() + 1, 'a') + ".json",
                                    contentOf(scratch.path(dumpName(0, rank)))));
    }
    Driver driver;
    driver.drop(paths);
    VERIFY_HAS(driver.headline(), "96 tokens");
    QVERIFY(!driver.window().document().isComparing());

    paths.pop_back();
    driver.drop(paths);
    VERIFY_HAS(driver.window().message(), "lacks shard 1 of 4");

    driver.drop({scratch.path(dumpName(0, 1)), scratch.path(dumpName(1, 1))});
    const gui::Document& document = driver.window().document();
    QVERIFY(document.isComparing());
    QCOMPARE(tensorIn(*document.dump(), "input_ids").shape(),
             tensorIn(*document.other(), "input_ids").shape());
  }
};

BATCHSCOPE_SUITE(ShardViewsTest);

}  // namespace
}  // namespace batchscope::test

#include "shard_views_test.moc"
