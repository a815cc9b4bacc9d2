#include <chrono>
#include <filesystem>

#include <fmt/format.h>

#include "tests/support/checking.h"
#include "tests/support/run_case.h"
#include "tests/support/shard_case.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

/// Returns the warnings and errors of an audit, as in "E ranks-disagree 2" for one in two files.
QString alarmsOf(const Scratch& scratch, std::string_view flagWords = {}) {
  // Nothing is waited for in a run that has long been still.
  for (const auto& file : std::filesystem::recursive_directory_iterator(scratch.path("run"))) {
    last_write_time(file, std::filesystem::file_time_type::clock::now() - std::chrono::hours(1));
  }
  const Tally tally = auditInto(scratch.path("r.jsonl"), {scratch.path("run")}, flagWords);
  QStringList alarms;
  for (const RuleTally& rule : tally.rules()) {
    if (rule.worst != Severity::Info) {
      alarms << QString::fromStdString(fmt::format("{} {} {}",
                                                   rule.worst == Severity::Error ? "E" : "W",
                                                   shortIdOf(*rule.rule), rule.files));
    }
  }
  return alarms.join("; ");
}

int64_t joinedFilesIn(const Scratch& scratch) {
  return std::ranges::count_if(recordsIn(scratch.path("r.jsonl")), [](const audit::Record& record) {
    return record.shard.has_value();
  });
}

/// Writes one step, in which each rank holds the whole batch of its seed.
void writeWholes(const Scratch& scratch, const Ints& seeds, const std::string& more) {
  for (int64_t rank = 0; rank < std::ssize(seeds); ++rank) {
    scratch.write(dumpName(0, rank), jsonOfTables(WholeBatch::ofSeed(seeds[rank]).tables(), more));
  }
}

/// Writes one step, in which each rank holds a shard of two. The tens are the seed of its batch,
/// and the units its index.
void writeHalves(const Scratch& scratch, const Ints& held, Cut cut = Cut::Sequences,
                 bool hasOffsets = true) {
  for (int64_t rank = 0; rank < std::ssize(held); ++rank) {
    WholeBatch batch = WholeBatch::ofSeed(held[rank] / 10);
    batch.hasOffsets = hasOffsets;
    scratch.write(dumpName(0, rank), jsonOfTables(batch.shard(cut, 2, held[rank] % 10)));
  }
}

class AcrossRanksTest : public QObject {
  Q_OBJECT

  static void addCuts() {
    QTest::addColumn<int>("cutIndex");
    QTest::addColumn<bool>("hasOffsets");
    for (const Cut cut : allCuts) {
      for (const bool hasOffsets : {true, false}) {
        QTest::addRow("%s, offsets %d", std::string(nameOf(cut)).c_str(),
                      static_cast<int>(hasOffsets))
            << static_cast<int>(cut) << hasOffsets;
      }
    }
  }

 private Q_SLOTS:

  void soundShardsAreJoinedAndCountedOnce_data() { addCuts(); }

  void soundShardsAreJoinedAndCountedOnce() {
    QFETCH(const int, cutIndex);
    QFETCH(const bool, hasOffsets);
    const Scratch scratch;
    writeShardedRun(scratch, 3, 2, 4, allCuts.at(cutIndex), hasOffsets);
    for (const char* flagWords : {"", "--cp 4"}) {
      QCOMPARE(alarmsOf(scratch, flagWords), "");
      QCOMPARE(joinedFilesIn(scratch), 24);
      QCOMPARE(auditInto(scratch.path("r.jsonl"), {scratch.path("run")}, flagWords).totals().tokens,
               6 * 96);
    }
  }

  void aShardThatIsMissingOrHeldTwiceIsFound_data() { addCuts(); }

  void aShardThatIsMissingOrHeldTwiceIsFound() {
    QFETCH(const int, cutIndex);
    QFETCH(const bool, hasOffsets);
    const Scratch scratch;
    writeShardedRun(scratch, 3, 2, 4, allCuts.at(cutIndex), hasOffsets);
    std::filesystem::remove(scratch.path(dumpName(1, 6)));
    for (const char* flagWords : {"", "--cp 4"}) {
      QCOMPARE(alarmsOf(scratch, flagWords), "W shard-missing 3");
    }
    scratch.write(dumpName(1, 6), contentOf(scratch.path(dumpName(1, 5))));
    QCOMPARE(alarmsOf(scratch, "--cp 4"), "E shard-missing 4");
  }

  void aFaultAtASeamGoesToTheRankThatHoldsIt() {
    const Scratch scratch;
    writeShardedRun(scratch, 2, 2, 2);
    plantLabelAtSeam(scratch, 1, 1);
    QCOMPARE(findingsIn(readFile(scratch.path(dumpName(1, 3)))), "");
    QCOMPARE(alarmsOf(scratch), "W label-mismatch 1");
    QVERIFY(recordsIn(scratch.path("r.jsonl"))
                .back()
                .findings.at(0)
                .message.ends_with("local index 7 on rank 3"));
  }

  void aRunInWhichOnlyTheFirstShardIsDumpedIsQuiet() {
    const Scratch scratch;
    writeShardedRun(scratch, 3, 2, 2);
    for (int64_t step = 0; step < 3; ++step) {
      std::filesystem::remove(scratch.path(dumpName(step, 1)));
      std::filesystem::remove(scratch.path(dumpName(step, 3)));
    }
    QCOMPARE(alarmsOf(scratch), "");
    QCOMPARE(alarmsOf(scratch, "--cp 2"), "");
    QVERIFY(recordsIn(scratch.path("r.jsonl"))
                .at(0)
                .notes.at(0)
                .ends_with("no rule has seen a whole sequence."));
  }

  void shardsAreGroupedHoweverTheRanksAreLaidOut() {
    // The seeds 1 and 4 have the same boundaries, as all rows of a pre-training run do.
    for (const auto& [held, flagWords, alarms] :
         std::vector<std::tuple<Ints, const char*, const char*>>{
             {{10, 11, 40, 41}, "", ""},
             {{10, 40, 11, 41}, "", ""},
             {{10, 20, 11, 21}, "", ""},
             {{10, 10, 11, 11}, "", ""},
             {{10, 10, 11, 11, 40, 40, 41, 41}, "--tp 2", ""},
             {{10, 11, 10, 11}, "--pp 2", ""},
             {{10, 11, 10, 11}, "", "W ranks-duplicate 4"},
             {{10, 10}, "", "E shard-missing 2"},
             {{10, 21}, "", "E ranks-disagree 2"}}) {
      const Scratch scratch;
      writeHalves(scratch, held);
      QCOMPARE(alarmsOf(scratch, flagWords), alarms);
      QCOMPARE(joinedFilesIn(scratch), held.size() > 2 ? std::ssize(held) : 0);
    }
  }

  void everyBatchOfEveryCopyIsChecked() {
    const auto alarmsIfSpoilt = [](const Ints& ranks, const char* flagWords) {
      const Scratch scratch;
      for (int64_t rank = 0; rank < 4; ++rank) {
        Tables second = WholeBatch::ofSeed(2).shard(Cut::Sequences, 2, rank / 2);
        if (std::ranges::count(ranks, rank) > 0) {
          second["shift_labels"][0][1] = -7;
        }
        scratch.write(
            dumpName(0, rank),
            fmt::format("[{},{}]",
                        jsonOfTables(WholeBatch::ofSeed(1).shard(Cut::Sequences, 2, rank / 2)),
                        jsonOfTables(second)));
      }
      return alarmsOf(scratch, flagWords);
    };
    QCOMPARE(alarmsIfSpoilt({}, "--tp 2 --cp 2"), "");
    QCOMPARE(alarmsIfSpoilt({1}, ""), "E label-range 1");
    QCOMPARE(alarmsIfSpoilt({0, 1}, "--tp 2 --cp 2"), "E label-range 1");
    for (const int64_t rank : {0, 1, 3}) {
      QCOMPARE(alarmsIfSpoilt({rank}, "--tp 2 --cp 2"), "E ranks-disagree 2; E label-range 1");
    }
  }

  void slicesWithTensorParallelCopiesAreJoined() {
    const Scratch scratch;
    writeHalves(scratch, {10, 10, 11, 11, 40, 40, 41, 41}, Cut::Slices, false);
    for (const char* flagWords : {"", "--cp 2", "--cp 2 --tp 2"}) {
      QCOMPARE(alarmsOf(scratch, flagWords), "");
      QCOMPARE(joinedFilesIn(scratch), 8);
    }
  }

  void wholeBatchesAreHeldToTheSizes() {
    for (const auto& [seeds, flagWords, stored, alarms] :
         std::vector<std::tuple<Ints, const char*, const char*, const char*>>{
             {{1, 2, 3, 4}, "", "", ""},
             {{1, 1, 2, 2}, "", "", ""},
             {{1, 1, 1, 1}, "", "", "W ranks-duplicate 4"},
             {{1, 1, 1, 1}, "--ignore ranks-duplicate", "", ""},
             {{1, 1, 1, 1}, "--tp 2", "", "W ranks-duplicate 4"},
             {{1, 1, 1, 1}, "--tp 2 --cp 2", "", ""},
             {{1, 1, 1, 1}, "", R"("tp_size": 2, "pp_size": 2)", ""},
             {{1, 1, 2, 3}, "", R"("tp_size": 1)", "W ranks-duplicate 2"},
             {{1, 1, 2, 3}, "--tp 2", "", "E ranks-disagree 2"},
             {{1, 1, 2, 3}, "", R"("tp_size": 2)", "W ranks-disagree 2"},
             {{1, 1, 2, 3}, "--cp 2", "", "E ranks-disagree 2"},
             {{1, 2, 1, 2}, "--pp 2", "", ""},
             {{1, 2, 1, 3}, "--pp 2", "", "E ranks-disagree 2"},
             {{1, 2, 3, 4}, "", R"("pp_size": 2)", ""}}) {
      const Scratch scratch;
      writeWholes(scratch, seeds, stored);
      QCOMPARE(alarmsOf(scratch, flagWords), alarms);
    }
  }

  void wholeRowsThatDifferAreNotTakenForSlices() {
    const Scratch scratch;
    for (const int64_t rank : {0, 1}) {
      WholeBatch batch({{32}, {32}}, rank);
      batch.hasOffsets = false;
      scratch.write(dumpName(0, rank), jsonOfTables(batch.tables()));
    }
    QCOMPARE(alarmsOf(scratch), "");
    QCOMPARE(alarmsOf(scratch, "--cp 2"), "E ranks-disagree 2");
  }

  void theSameSamplesInAnotherOrderAreDuplicates() {
    const Scratch scratch;
    Tables tables = WholeBatch({{32}, {32}}, 1).tables();
    scratch.write(dumpName(0, 0), jsonOfTables(tables));
    for (auto& [name, table] : tables) {
      std::ranges::reverse(table);
    }
    scratch.write(dumpName(0, 1), jsonOfTables(tables));
    QCOMPARE(alarmsOf(scratch), "W ranks-duplicate 2");
  }

  void theSameTextWithOtherPicturesIsNoDuplicate() {
    const Scratch scratch;
    for (const int64_t rank : {0, 1}) {
      scratch.write(dumpName(0, rank),
                    jsonOfTables(WholeBatch::ofSeed(1).tables(),
                                 fmt::format(R"("input_features": [[0.5, {}.5]])", rank)));
    }
    QCOMPARE(alarmsOf(scratch), "");
  }

  void namesMayHaveAxesMicroBatchesAndCounters() {
    for (const char* pattern :
         {"run/step_0_dp{1}_cp{2}_mb{3}.json", "run/dp_rank_{1}/cp_rank_{2}/step_0_{3}.json",
          "run/rank{0:03}/step_0_micro_{3}.json", "run/step_0_rank_{0}_n{4}.json"}) {
      const Scratch scratch;
      for (int64_t file = 0; file < 8; ++file) {
        const int64_t rank = file % 4;
        WholeBatch batch({{96}}, file / 2);
        batch.hasOffsets = false;
        scratch.write(fmt::format(fmt::runtime(pattern), rank, rank / 2, rank % 2, file / 4, file),
                      jsonOfTables(batch.shard(Cut::Slices, 2, rank % 2)));
      }
      QCOMPARE(alarmsOf(scratch), "");
      QCOMPARE(joinedFilesIn(scratch), 8);
    }
  }

  void filesOfDataParallelRanksAreNotHeldToOtherSizes() {
    const Scratch scratch;
    for (const int64_t rank : {0, 1}) {
      scratch.write(fmt::format("run/step_0_dp_{}.json", rank),
                    jsonOfTables(WholeBatch::ofSeed(rank).tables()));
    }
    QCOMPARE(alarmsOf(scratch, "--tp 2 --cp 2"), "");
  }

  void aStepWhoseSeamsShowNothingIsCutAsTheFirstStepsWere() {
    const Scratch scratch;
    writeShardedRun(scratch, 4, 1, 4, Cut::Slices, false);
    // Its middle seam lies between two sequences, so that it looks like two groups of two.
    WholeBatch batch({{48, 24, 24}}, 7);
    batch.hasOffsets = false;
    for (int64_t rank = 0; rank < 4; ++rank) {
      scratch.write(dumpName(4, rank), jsonOfTables(batch.shard(Cut::Slices, 4, rank)));
    }
    QCOMPARE(alarmsOf(scratch), "");
    QCOMPARE(recordsIn(scratch.path("r.jsonl")).back().shard.value_or(audit::ShardOfGroup()).count,
             4);
  }

  void aPartOfARowThatLooksLikeAZigzagOfSequencesStaysInItsGroup() {
    const Scratch scratch;
    // Rank 2 holds the positions 32 to 47 twice, as the last of five ranks would of two sequences.
    WholeBatch batch({{48, 80}}, 1);
    batch.hasOffsets = false;
    for (int64_t rank = 0; rank < 4; ++rank) {
      scratch.write(dumpName(0, rank), jsonOfTables(batch.shard(Cut::Row, 4, rank)));
    }
    QCOMPARE(alarmsOf(scratch), "");
    QCOMPARE(joinedFilesIn(scratch), 4);
  }

  void rowsWithoutOffsetsAreGroupedInOtherLayoutsToo() {
    for (const Ints& ranks : {Ints{0, 2, 1, 3}, Ints{0, 2, 4, 6}}) {
      const Scratch scratch;
      for (int64_t file = 0; file < 4; ++file) {
        WholeBatch batch({{30 + 4 * (file / 2), 66 - 4 * (file / 2)}}, file / 2);
        batch.hasOffsets = false;
        scratch.write(dumpName(0, ranks[file]),
                      jsonOfTables(batch.shard(Cut::Slices, 2, file % 2)));
      }
      QCOMPARE(alarmsOf(scratch, "--cp 2"), "");
      QCOMPARE(joinedFilesIn(scratch), 4);
    }
  }

  void zigzagsOfOneRowAreHeldToTheirSeams() {
    for (const auto& [held, alarms] :
         std::vector<std::pair<Ints, const char*>>{{{10, 11}, ""},
                                                   {{10, 21}, "E ranks-disagree 2"},
                                                   {{10, 10}, "E shard-missing 2"},
                                                   {{10, 11, 20}, "W shard-missing 1"}}) {
      const Scratch scratch;
      for (int64_t rank = 0; rank < std::ssize(held); ++rank) {
        WholeBatch batch({{96}}, held[rank] / 10);
        batch.hasOffsets = false;
        scratch.write(dumpName(0, rank), jsonOfTables(batch.shard(Cut::Row, 2, held[rank] % 10)));
      }
      QCOMPARE(alarmsOf(scratch), alarms);
    }
  }

  void ranksThatAreNamedByTheirAxesMustHoldTheirOwnShards() {
    const Scratch scratch;
    for (const int64_t rank : {0, 1}) {
      scratch.write(fmt::format("run/step_0_dp0_cp{}.json", rank),
                    jsonOfTables(WholeBatch::ofSeed(1).shard(Cut::Sequences, 2, 1 - rank)));
    }
    QCOMPARE(alarmsOf(scratch), "E ranks-disagree 2");
  }

  void shardsWhoseCutIsUnknownAreNotJudgedUntilItIsGiven() {
    const Scratch scratch;
    for (const int64_t rank : {0, 1}) {
      const Table ids = WholeBatch({{96}}, 1).shard(Cut::Row, 2, rank)["input_ids"];
      scratch.write(dumpName(0, rank), jsonOfTables({{"input_ids", ids}, {"labels", ids}}));
    }
    QCOMPARE(alarmsOf(scratch, "--cp 2"), "");
    QVERIFY(recordsIn(scratch.path("r.jsonl")).at(0).missed.ends_with("Give --cut"));
    QCOMPARE(alarmsOf(scratch, "--cp 2 --cut row"), "");
    QCOMPARE(joinedFilesIn(scratch), 2);
  }

  void theMiddleStagesOfAPipelineAreSkipped() {
    const Scratch scratch;
    writeWholes(scratch, {1, 1, 1}, {});
    scratch.write(dumpName(0, 1), R"({"tokens": null, "labels": null})");
    QCOMPARE(auditInto(scratch.path("r.jsonl"), {scratch.path("run")}).unreadable().files, 1);
    QCOMPARE(auditInto(scratch.path("r.jsonl"), {scratch.path("run")}, "--pp 3").skipped().files,
             1);
  }

  void theLastStepIsWaitedFor() {
    const Scratch scratch;
    const std::string run = writeShardedRun(scratch, 2, 1, 2);
    const std::string late = contentOf(scratch.path(dumpName(1, 1)));
    std::filesystem::remove(scratch.path(dumpName(1, 1)));
    // A time ahead of the clock keeps the step fresh, however slow the test is.
    std::filesystem::last_write_time(
        scratch.path(dumpName(1, 0)),
        std::filesystem::file_time_type::clock::now() + std::chrono::hours(1));
    Progress progress([&](std::string_view stage, double /*share*/) {
      if (stage.starts_with("Waiting")) {
        scratch.write(dumpName(1, 1), late);
      }
    });
    const Tally tally = auditInto(scratch.path("r.jsonl"), {run}, {}, &progress);
    QVERIFY(tally.rules().empty());
    QCOMPARE(joinedFilesIn(scratch), 4);
    auditInto(scratch.path("later.jsonl"), {run});
    QCOMPARE(contentOf(scratch.path("r.jsonl")), contentOf(scratch.path("later.jsonl")));
  }
};

BATCHSCOPE_SUITE(AcrossRanksTest);

}  // namespace
}  // namespace batchscope::test

#include "across_ranks_test.moc"
