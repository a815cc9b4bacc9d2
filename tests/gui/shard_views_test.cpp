#include <QCheckBox>

#include "tests/gui/driver.h"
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
