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

  void runsWithTheSameNamesAreNotMixed() {
    const Scratch scratch;
    for (const std::string step : {"step_1.json", "step_2.json"}) {
      scratch.write("a/dumps/" + step, cleanDump());
      scratch.write("b/dumps/" + step, faultyDump());
    }
    runBeside(scratch,
              "cd a; batchscope-cli audit dumps --shard 0/2 -o ../0.jsonl; "
              "cd ../b; batchscope-cli audit dumps --shard 1/2 -o ../1.jsonl");
    for (const QString line :
         {"cd b; batchscope-cli audit dumps --shard 0/2 -o ../0.jsonl --resume",
          "batchscope-cli merge 0.jsonl 1.jsonl -o all.jsonl"}) {
      const ProgramResult result = runBeside(scratch, line);
      QCOMPARE(result.exitCode, 2);
      QVERIFY2(result.err.contains("begun in"), qPrintable(result.err));
    }
    QCOMPARE(
        runBeside(
            scratch,
            "mv a moved; cd moved; batchscope-cli audit dumps --shard 0/2 -o ../0.jsonl --resume")
            .exitCode,
        0);
  }

  void anotherListIsNotResumed() {
    const Scratch scratch;
    writeCleanRun(scratch, 2);
    scratch.write("a.txt", "run/step_0/rank_0.json");
    scratch.write("b.txt", "run/step_1/rank_0.json");
    const QString audit = "batchscope-cli audit -o r.jsonl --resume --files-from ";
    QCOMPARE(runBeside(scratch, audit + "a.txt").exitCode, 0);
    QCOMPARE(runBeside(scratch, audit + "b.txt").exitCode, 2);
    QCOMPARE(runBeside(scratch, audit + "./a.txt").exitCode, 0);
  }

  void theReportReplacesNoInputUnderAnotherName() {
    const Scratch scratch;
    const std::string dump = scratch.write("in/batch.json", cleanDump());
    const std::string list = scratch.write("list.txt", "in");
    QCOMPARE(
        runBeside(scratch, "ln -s in/batch.json link; batchscope-cli audit in -o link").exitCode,
        2);
    QCOMPARE(
        runBeside(scratch, "batchscope-cli audit --files-from - -o list.txt <list.txt").exitCode,
        2);
    QCOMPARE(contentOf(dump), cleanDump());
    QCOMPARE(contentOf(list), "in");
  }

  void aLinkCountsOnlyIfItLeadsOutOfTheRun() {
    const Scratch scratch;
    writeCleanRun(scratch, 2);
    scratch.write("elsewhere/rank_0.json", cleanDump());
    QCOMPARE(runBeside(scratch,
                       "ln -s step_1 run/latest; ln -s ../elsewhere run/step_2; batchscope-cli "
                       "audit run --list")
                 .out,
             "run/step_0/rank_0.json\nrun/step_1/rank_0.json\nrun/step_2/rank_0.json\n");
  }

  void aCompressedDumpIsNotPassedOver() {
    const Scratch scratch;
    scratch.write("run/step_1.pt", contentOf(dataFile("batch.pt")));
    scratch.write("run/log.jsonl", "{}");
    const QJsonObject summary =
        runBeside(scratch, "gzip run/*; batchscope-cli audit run -o r.jsonl --json").json();
    QCOMPARE(summary["unreadable"].toInt(), 1);
    QCOMPARE(summary["skipped"].toInt(), 1);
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

  void flagsThatNoDumpCanSatisfyAreRefusedAtOnce() {
    const Scratch scratch;
    writeCleanRun(scratch, 1);
    scratch.write("llama.json", R"({"model_type": "llama"})");
    const QStringList files = scratch.fileNames();
    for (const auto& [words, named] :
         {std::pair{"audit run -o r.jsonl --config gone.json", "gone.json"},
          {"audit run -o r.jsonl --config llama.json", "model_type llama"},
          {"audit run -o r.jsonl --model qwen2-vl --mrope-section 1", "--mrope-section"},
          {"audit run -o -", "standard output"},
          {"merge r.jsonl -o -", "standard output"}}) {
      const ProgramResult result = runBeside(scratch, QString("batchscope-cli ") + words);
      QCOMPARE(result.exitCode, 2);
      QVERIFY2(result.err.contains(named), qPrintable(result.err));
    }
    QCOMPARE(scratch.fileNames(), files);
  }
};

BATCHSCOPE_SUITE(AuditCommandsTest);

}  // namespace
}  // namespace batchscope::test

#include "audit_commands_test.moc"
