#include <QJsonArray>

#include "tests/support/program.h"
#include "tests/support/run_case.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

ProgramResult runBeside(const Scratch& scratch, const QString& line) {
  return runShell(scratch.path(""), line);
}

QJsonObject jsonOnLine(const std::string& report, qsizetype line) {
  return QJsonDocument::fromJson(QByteArray::fromStdString(contentOf(report)).split('\n').at(line))
      .object();
}

class AuditCommandsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void theSummaryCountsFilesByRule() {
    const Scratch scratch;
    writeMixedRun(scratch);
    const ProgramResult result = runBeside(scratch, "batchscope-cli audit run -o r.jsonl --json");
    QCOMPARE(result.exitCode, 1);
    QCOMPARE(result.json()["files"].toInt(), 6);
    QCOMPARE(result.json()["unreadable"].toInt(), 1);
    QCOMPARE(result.json()["rules"].toObject()["packing.padding-supervised"].toInt(), 2);

    const QString text = runBeside(scratch, "batchscope-cli audit run -o r.jsonl").out;
    QVERIFY2(text.contains(
                 QRegularExpression("padding-supervised +2 files\n +first in run/step_10.json")),
             qPrintable(text));
  }

  void aLineHasTheFindingsOfCheck() {
    const Scratch scratch;
    writeMixedRun(scratch);
    runBeside(scratch, "batchscope-cli audit run -o r.jsonl --vocab-size 15");
    const QJsonObject line = jsonOnLine(scratch.path("r.jsonl"), 2);
    QCOMPARE(line["file"].toString(), "run/step_10.json");
    QCOMPARE(line["status"].toString(), "checked");
    const QJsonArray expected =
        runBeside(scratch, "batchscope-cli check run/step_10.json --vocab-size 15 --json")
            .json()["findings"]
            .toArray();
    QVERIFY(expected.size() >= 2);
    QCOMPARE(line["findings"].toArray(), expected);
    QVERIFY(!jsonOnLine(scratch.path("r.jsonl"), 0).contains("file"));
  }

  void anErrorOrAnUnreadableFileIsExitOne() {
    const Scratch scratch;
    writeMixedRun(scratch);
    const auto exitOf = [&scratch](const QString& words) {
      return runBeside(scratch, "cd run; batchscope-cli audit -o ../r.jsonl " + words).exitCode;
    };
    QCOMPARE(exitOf("step_9.json train.log"), 0);
    QCOMPARE(exitOf("step_10.json"), 1);
    QCOMPARE(exitOf("step_10.json --ignore packing.padding-supervised"), 0);
    QCOMPARE(exitOf("step_11.json"), 1);
    QCOMPARE(exitOf("nowhere"), 2);
    QCOMPARE(exitOf(""), 2);
    QCOMPARE(runBeside(scratch, "batchscope-cli audit run").exitCode, 2);
  }

  void shardsOfAListMergeToASingleRun() {
    const Scratch scratch;
    writeMixedRun(scratch);
    const QString audit = "batchscope-cli audit --files-from list.txt";
    runBeside(scratch, "batchscope-cli audit run --list | sort -r >list.txt; for i in 0 1 2; do " +
                           audit + " --shard $i/3 -o $i.jsonl; done");
    const ProgramResult single = runBeside(scratch, audit + " -o single.jsonl --json");
    const ProgramResult merged =
        runBeside(scratch, "batchscope-cli merge 2.jsonl 0.jsonl 1.jsonl -o all.jsonl --json");
    QCOMPARE(merged.exitCode, 1);
    QCOMPARE(merged.json()["files"].toInt(), 6);
    QCOMPARE(merged.out, single.out);
    QCOMPARE(contentOf(scratch.path("all.jsonl")), contentOf(scratch.path("single.jsonl")));

    const ProgramResult refused =
        runBeside(scratch, "batchscope-cli merge 0.jsonl 2.jsonl -o x.jsonl");
    QCOMPARE(refused.exitCode, 2);
    QVERIFY2(refused.err.contains("shard 1/3 is missing"), qPrintable(refused.err));
  }

  void killedAndResumedEqualsAnUnbrokenRun() {
    const Scratch scratch;
    writeMixedRun(scratch);
    writeCleanRun(scratch, 300, 4);
    const QString audit = "batchscope-cli audit run --json -o ";
    const ProgramResult unbroken = runBeside(scratch, audit + "unbroken.jsonl");
    const auto wholeSize = std::ssize(contentOf(scratch.path("unbroken.jsonl")));

    // Wherever a kill lands, the end must be the same. audit_resume cuts at chosen places.
    for (const int64_t size : {int64_t{1}, wholeSize / 3, wholeSize / 2}) {
      runBeside(scratch, audit + "r.jsonl --resume --jobs 1 & " +
                             QString("until [ $(cat r.jsonl | wc -c) -ge %1 ] || ! kill -0 $!; "
                                     "do :; done; kill -KILL $!; wait")
                                 .arg(size));
    }
    QCOMPARE(runBeside(scratch, audit + "r.jsonl --resume").out, unbroken.out);
    QCOMPARE(contentOf(scratch.path("r.jsonl")), contentOf(scratch.path("unbroken.jsonl")));
  }

  void aFullDiskIsAClearErrorAndLosesNothing() {
    const Scratch scratch;
    writeCleanRun(scratch, 50);
    const ProgramResult full = runBeside(scratch, "batchscope-cli audit run -o /dev/full");
    QCOMPARE(full.exitCode, 2);
    QVERIFY2(full.err.contains("No space left"), qPrintable(full.err));

    const ProgramResult limited =
        runBeside(scratch, "ulimit -f 8; batchscope-cli audit run -o r.jsonl");
    QCOMPARE(limited.exitCode, 2);
    QVERIFY2(limited.err.contains("r.jsonl") && limited.err.contains("--resume"),
             qPrintable(limited.err));
    QVERIFY(!recordsIn(scratch.path("r.jsonl")).empty());
    runBeside(scratch,
              "batchscope-cli audit run -o r.jsonl --resume; "
              "batchscope-cli audit run -o unbroken.jsonl");
    QCOMPARE(contentOf(scratch.path("r.jsonl")), contentOf(scratch.path("unbroken.jsonl")));
  }

  void aFilesNameIsNoTerminalEscape() {
    const Scratch scratch;
    scratch.write("run/\x1b[2Ja.json", faultyDump());
    const ProgramResult result = runBeside(scratch, "batchscope-cli audit run -o r.jsonl");
    QVERIFY2(result.out.contains("[2Ja.json") && !result.out.contains('\x1b'),
             qPrintable(result.out));
  }
};

BATCHSCOPE_SUITE(AuditCommandsTest);

}  // namespace
}  // namespace batchscope::test

#include "audit_commands_test.moc"
