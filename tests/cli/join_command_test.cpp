#include <QJsonArray>

#include "tests/cli/command_suite.h"
#include "tests/support/shard_case.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

class JoinCommandTest : public CommandSuite {
  Q_OBJECT

 private Q_SLOTS:

  void initTestCase() {
    writeShardedRun(scratch(), 4, 1, 2);
    plantLabelAtSeam(scratch(), 1, 0);
  }

  void theWholeIsWrittenAndItsShardsAreListed() {
    const ProgramResult result =
        cli("join run/step_0_rank_1.json run/step_0_rank_0.json -o whole.npz --json");
    QCOMPARE(result.exitCode, 0);
    QCOMPARE(result.json()["cut"].toString(), "sequences");
    QCOMPARE(result.json()["shards"][0]["file"].toString(), "run/step_0_rank_0.json");
    QCOMPARE(intsOf(tensorIn(readFile(scratch().path("whole.npz")), "input_ids")),
             WholeBatch::ofSeed(0).ofSlots["input_ids"][0]);
  }

  void aRefusalWritesNothing() {
    VERIFY_EXIT(cli("join run/step_0_rank_0.json -o none.npz"), 2, "lacks shard 1 of 2");
    VERIFY_EXIT(cli("join run/step_0_rank_0.json run/step_1_rank_1.json -o none.npz"), 2,
                "other boundaries");
    QVERIFY(!scratch().fileNames().contains("none.npz"));
    VERIFY_EXIT(cli("join run/step_0_rank_?.json -o run/step_0_rank_1.json"), 2,
                "step_0_rank_1.json");
  }

  void checkTakesTheShardsOfOneBatch() {
    const QJsonValue finding = cli("check run/step_1_rank_?.json --json").json()["findings"][0];
    QCOMPARE(finding["rule"].toString(), "packing.label-mismatch");
    QCOMPARE(
        (Ints{finding["index"].toInt(), finding["rank"].toInt(), finding["local_index"].toInt()}),
        (Ints{11, 1, 7}));
  }

  void findingsAcrossFilesAreInTheSummaryAndTheReport() {
    run("cp -r run again && for r in 0 1; do cp again/step_2_rank_$r.json "
        "again/step_3_rank_$r.json; done");
    const QString audit = "audit again -o r.jsonl --ignore label-mismatch";
    const QJsonValue findings = cli(audit + " --json").json()["findings"];
    QCOMPARE(findings[0]["rule"].toString(), "run.batch-repeated");
    QCOMPARE(run("tail -n 1 r.jsonl").json()["findings"], findings);
    VERIFY_EXIT(cli(audit), 0, "step 3 repeats step 2");
    VERIFY_EXIT(cli(audit + " --fail-on warning"), 1, "1 finding across files");
  }
};

BATCHSCOPE_SUITE(JoinCommandTest);

}  // namespace
}  // namespace batchscope::test

#include "join_command_test.moc"
