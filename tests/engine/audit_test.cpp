#include "engine/audit/audit.h"

#include <sys/stat.h>

#include <filesystem>

#include "engine/audit/declarations.h"
#include "tests/support/run_case.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

/// Without the scratch folder.
QStringList filesListedIn(const Scratch& scratch, const std::vector<std::string>& names,
                          const Settings& settings = {}) {
  std::vector<std::string> paths;
  std::ranges::transform(names, std::back_inserter(paths),
                         [&scratch](const std::string& name) { return scratch.path(name); });
  Progress unwatched;
  QStringList files;
  audit::listFiles(paths, settings, unwatched, [&](const std::string& path) {
    files << QString::fromStdString(path.substr(scratch.path("x").size() - 1));
  });
  return files;
}

audit::Record recordOfOne(std::string_view name, std::string_view content,
                          std::string_view flagWords = {}) {
  const Scratch scratch;
  auditInto(scratch.path("report.jsonl"),
            {scratch.write(name, content), scratch.write("z.json", cleanDump())}, flagWords);
  return recordsIn(scratch.path("report.jsonl")).at(0);
}

std::string idsArray() {
  return npyFile("{'descr': '<i8', 'fortran_order': False, 'shape': (1, 3), }",
                 bytesOf(Ints{5, 6, 7}));
}

class AuditTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void filesComeOnceEachInNaturalOrder() {
    const Scratch scratch;
    for (const char* name : {"b/step_10.pt", "b/step_9.pt", "a/rank2/s1.pt", "a/rank10/s1.pt"}) {
      scratch.write(name, "");
    }
    QCOMPARE(filesListedIn(scratch, {"b/", "./a", "b/step_9.pt"}),
             (QStringList{"a/rank2/s1.pt", "a/rank10/s1.pt", "b/step_9.pt", "b/step_10.pt"}));
  }

  void theNpyFilesOfAFolderAreOneDump() {
    const Scratch scratch;
    for (const char* name : {"run/1/input_ids.npy", "run/1/labels.npy", "run/1/.DS_Store",
                             "run/2/input_ids.npy", "run/2/batch.pt"}) {
      scratch.write(name, idsArray());
    }
    QCOMPARE(filesListedIn(scratch, {"run"}), (QStringList{"run/1", "run/2", "run/2/batch.pt"}));
    auditInto(scratch.path("report.jsonl"), {scratch.path("run/1")});
    QCOMPARE(recordsIn(scratch.path("report.jsonl")).at(0).figures.tokens, 3);
  }

  void hiddenFoldersReportsAndLoopsArePassedOver() {
    const Scratch scratch;
    const std::string run = writeCleanRun(scratch, 1);
    scratch.write("run/.git/config.json", "{}");
    std::filesystem::create_directory_symlink("..", run + "/step_0/up");
    auditInto(run + "/earlier.jsonl", {run});
    QCOMPARE(filesListedIn(scratch, {"run"}), QStringList{"run/step_0/rank_0.json"});
    QCOMPARE(auditInto(run + "/earlier.jsonl", {run}).files(), 1);
  }

  void aListMayBeSavedOnWindowsAndNameWhatIsGone() {
    const Scratch scratch;
    const std::string run = writeCleanRun(scratch, 2);
    Settings settings;
    settings.setText(
        audit::filesFromOption,
        scratch.write("list.txt", "\xEF\xBB\xBF" + run + "/step_1\r\n\r\n" + run + "/gone.pt\r\n"));
    QCOMPARE(filesListedIn(scratch, {}, settings),
             (QStringList{"run/gone.pt", "run/step_1/rank_0.json"}));
  }

  void aWrongPathLeavesNoReport() {
    const Scratch scratch;
    VERIFY_REFUSED(auditInto(scratch.path("report.jsonl"), {scratch.path("typo")}), "typo");
    QCOMPARE(scratch.fileNames(), QStringList());
  }

  void theReportNeverReplacesADump() {
    const Scratch scratch;
    const std::string dump = scratch.write("run/step_1.jsonl", cleanDump());
    VERIFY_REFUSED(auditInto(dump, {scratch.path("run")}), "step_1.jsonl");
    QCOMPARE(contentOf(dump), cleanDump());
  }

  void aRecordHasTheBatchsFiguresAndFindings() {
    const audit::Record record = recordOfOne("a.json", faultyDump(9));
    QCOMPARE(record.status, audit::Status::Checked);
    QCOMPARE(record.figures.sequences, 1);
    QCOMPARE(record.figures.tokens, 9);
    QCOMPARE(record.figures.padding, 2);
    QCOMPARE(record.figures.longest, 9);
    QCOMPARE(record.findings.at(0).rule->id, "packing.padding-supervised");
    QCOMPARE(recordOfOne("a.json", cleanDump(9)).figures.trained, 8);
  }

  void severalBatchesInAFileGiveTotals() {
    const audit::Record record = recordOfOne(
        "a.json", "{\"first\": " + cleanDump(5) + ", \"second\": " + cleanDump(8) + "}");
    QCOMPARE(record.figures.sequences, 2);
    QCOMPARE(record.figures.tokens, 13);
    QCOMPARE(record.figures.trained, 11);
    QCOMPARE(record.figures.longest, 8);
  }

  void theFlagsOfCheckApply() {
    QVERIFY(recordOfOne("a.json", faultyDump(), "--ignore packing.padding-supervised").worst() !=
            Severity::Error);
    QCOMPARE(recordOfOne("a.json", R"({"mine": [[1, 2]]})", "--map input_ids=mine").figures.tokens,
             2);
  }

  void onlyWhatWasMeantAsADumpIsUnreadable() {
    using enum audit::Status;
    const std::string torchFile = contentOf(dataFile("batch.pt"));
    QCOMPARE(recordOfOne("batch", torchFile).status, Checked);
    QCOMPARE(recordOfOne("batch", torchFile.substr(0, 200)).status, Unreadable);
    QCOMPARE(recordOfOne("batch.pt", "").status, Unreadable);
    QCOMPARE(recordOfOne("batch.json", cutDump()).status, Unreadable);
    QCOMPARE(recordOfOne("train.log", "loss 2.5").status, Skipped);
    QCOMPARE(recordOfOne("config.json", R"({"lr": 0.1})").status, Skipped);
    QCOMPARE(recordOfOne("config.json", R"({"lr": 0.1})", "--map input_ids=mine").status, Skipped);
  }

  void aPipeDoesNotHoldUpTheAudit() {
    const Scratch scratch;
    const std::string run = writeCleanRun(scratch, 1);
    QCOMPARE(mkfifo((run + "/pipe.pt").c_str(), 0600), 0);
    QCOMPARE(auditInto(scratch.path("report.jsonl"), {run}).skipped().files, 1);
  }

  void theReportIsTheSameOnAnyNumberOfThreads() {
    const Scratch scratch;
    writeMixedRun(scratch);
    const std::string run = writeCleanRun(scratch, 40, 2);
    auditInto(scratch.path("one.jsonl"), {run}, "--jobs 1");
    auditInto(scratch.path("many.jsonl"), {run}, "--jobs 8");
    QCOMPARE(recordsIn(scratch.path("one.jsonl")).size(), 86);
    QCOMPARE(contentOf(scratch.path("many.jsonl")), contentOf(scratch.path("one.jsonl")));
  }

  void aMazeOfLinksIsRefused() {
    const Scratch scratch;
    const std::string run = writeCleanRun(scratch, 1);
    std::string folder = run;
    for (int depth = 0; depth < 15; ++depth) {
      const std::string next = "maze" + std::to_string(depth);
      std::filesystem::create_directory(scratch.path(next));
      std::filesystem::create_directory_symlink("../" + next, folder + "/a");
      std::filesystem::create_directory_symlink("../" + next, folder + "/b");
      folder = scratch.path(next);
    }
    VERIFY_REFUSED(filesListedIn(scratch, {"run"}), "run: has links", "10,000 ways");
  }

  void aRuleCountsOnceHoweverManyFindingsItHas() {
    audit::Record record{.file = "a.pt"};
    for (const char* id : {"packing.label-leak", "packing.padding-supervised"}) {
      record.findings.resize(record.findings.size() + 200'000, Finding(audit::ruleInReport(id)));
    }
    Tally summary;
    record.addTo(summary);
    QCOMPARE(summary.rules().size(), 2U);
    QCOMPARE(summary.rules().back().files, 1);
  }
};

BATCHSCOPE_SUITE(AuditTest);

}  // namespace
}  // namespace batchscope::test

#include "audit_test.moc"
