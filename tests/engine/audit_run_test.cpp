#include <filesystem>

#include "engine/audit/estimate.h"
#include "engine/audit/run_source.h"
#include "engine/core/options.h"
#include "tests/support/run_case.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

using namespace std::chrono_literals;

audit::RunNews lookAt(audit::RunSource& source, std::chrono::seconds patience = 0s,
                      std::string_view flagWords = {}) {
  audit::Look look{.settings = flags(flagWords), .patience = patience};
  look.settings.setText(options::device, "cpu");
  Progress unwatched;
  audit::RunNews news = source.advance(look, unwatched);
  while (news.pending > 0) {
    news = source.advance(look, unwatched);
  }
  return news;
}

Ints faultyIn(const audit::RunNews& news) {
  return news.run->select({audit::RunFilter::Kind::Faulty});
}

class AuditRunTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void stepAndRankAreReadFromNames() {
    const std::vector<std::pair<std::string, std::string>> places{
        {"run/step_4012/rank_2.pt", "step 4,012, rank 2"},
        {"rank-2/iter_0004012.pt", "step 4,012, rank 2"},
        {"llama3_8b/batch_globalStep7_rank03.pkl", "step 7, rank 3"},
        {"dumps/s12_r3.npz", "step 12, rank 3"},
        {"run2/000120.pt", "step 120"},
        {"rank5/0007.pt", "step 7, rank 5"},
        {"run2/sample.pt", ""},
        {"a_1_2.pt", ""},
        {"step_99999999999999999999999.pt", ""}};
    for (const auto& [name, place] : places) {
      QCOMPARE(placeInName(name).text(), place);
    }
  }

  void dumpsAreLaidOutByStepAndThenRank() {
    const Scratch scratch;
    for (const char* name : {"rank0/step9", "rank0/step10", "rank1/step9", "rank1/step10"}) {
      scratch.write(std::string("run/") + name + ".json", cleanDump());
    }
    scratch.write("run/a.log", "no dump");
    const auto run = lookAt(*audit::watchFolder(scratch.path("run"))).run;
    QCOMPARE(run->stepOffsets, (Ints{0, 2, 4}));
    QCOMPARE(run->labelOf(1), "step 9, rank 1");
    QCOMPARE(run->shortNameOf(4), "a.log");
    QCOMPARE(run->find("10"), 2);
    QCOMPARE(run->find("10:1"), 3);
    QCOMPARE(run->find("rank1/"), 1);
    VERIFY_REFUSED(run->find("77"), "77");
  }

  void aFolderAndItsReportShowTheSame() {
    const Scratch scratch;
    const std::string folder = writeMixedRun(scratch);
    auditInto(scratch.path("report.jsonl"), {folder});
    const auto ofFolder = lookAt(*audit::watchFolder(folder)).run;
    const auto ofReport = lookAt(*audit::watchReport(scratch.path("report.jsonl"))).run;
    QCOMPARE(ofFolder->dumpCount(), 5);
    QCOMPARE(ofReport->csvOf({0, 1, 2, 3, 4, 5}), ofFolder->csvOf({0, 1, 2, 3, 4, 5}));
    QCOMPARE(ofReport->summary.toJson(), ofFolder->summary.toJson());
  }

  void newAndRewrittenFilesArePickedUp() {
    const Scratch scratch;
    const auto source = audit::watchFolder(writeCleanRun(scratch, 2));
    const audit::RunNews first = lookAt(*source);
    QCOMPARE(faultyIn(first), Ints());
    QCOMPARE(lookAt(*source).run, first.run);

    scratch.write("run/step_0/rank_0.json", faultyDump());
    scratch.write("run/step_2/rank_0.json", faultyDump());
    const audit::RunNews second = lookAt(*source);
    QCOMPARE(faultyIn(second), (Ints{0, 2}));
    QCOMPARE(second.run->files[1].record, first.run->files[1].record);
  }

  void otherSettingsCheckAllAgain() {
    const Scratch scratch;
    const auto source = audit::watchFolder(writeCleanRun(scratch, 3));
    QCOMPARE(faultyIn(lookAt(*source)), Ints());
    QCOMPARE(faultyIn(lookAt(*source, 0s, "--vocab-size 17")), Ints{2});
  }

  void aHalfWrittenFileIsWaitedFor() {
    const Scratch scratch;
    const auto source = audit::watchFolder(writeCleanRun(scratch, 1));
    scratch.write("run/step_1/rank_0.json", cutDump());
    const audit::RunNews halfway = lookAt(*source, 1h);
    QCOMPARE(halfway.waiting, 1);
    QCOMPARE(halfway.run->dumpCount(), 1);

    scratch.write("run/step_1/rank_0.json", cleanDump());
    const audit::RunNews whole = lookAt(*source, 1h);
    QCOMPARE(whole.waiting, 0);
    QCOMPARE(whole.run->summary.checked(), 2);
  }

  void oneThatHasLongLainStillIsBroken() {
    const Scratch scratch;
    std::filesystem::last_write_time(scratch.write("run/step_1.json", cutDump()),
                                     std::filesystem::file_time_type::clock::now() - 2h);
    const audit::RunNews news = lookAt(*audit::watchFolder(scratch.path("run")), 1h);
    QCOMPARE(news.waiting, 0);
    QCOMPARE(news.run->summary.unreadable().files, 1);
  }

  void aDeletedDumpIsRememberedButNotADeletedScrap() {
    const Scratch scratch;
    const std::string dump = scratch.write("run/step_1.json", faultyDump());
    const std::string scrap = scratch.write("run/step_2.json", cutDump());
    const auto source = audit::watchFolder(scratch.path("run"));
    QCOMPARE(lookAt(*source).run->dumpCount(), 2);
    std::filesystem::remove(dump);
    std::filesystem::remove(scrap);
    QCOMPARE(lookAt(*source).run->verdicts, std::vector{audit::Verdict::Error});
  }

  void aGrowingReportSaysWhatItLacks() {
    const Scratch scratch;
    const std::string run = writeMixedRun(scratch);
    const std::string report = scratch.path("report.jsonl");
    auditInto(report, {run}, "--shard 0/2");
    const std::string whole = contentOf(report);
    scratch.write("report.jsonl", whole.substr(0, whole.rfind("{\"file\"") + 20));

    const auto source = audit::watchReport(report);
    QCOMPARE(lookAt(*source).remark, "this report is not finished");
    QCOMPARE(lookAt(*source).run->files.size(), 2);
    scratch.write("report.jsonl", whole);
    QCOMPARE(lookAt(*source).remark, "only shard 0/2");
    QCOMPARE(lookAt(*source).run->files.size(), 3);
  }

  void progressHasAnEstimate() {
    QCOMPARE(audit::progressText(2000, 10'000, 45s), "2,000 of 10,000 files, about 3 min left");
    QCOMPARE(audit::progressText(0, 10'000, 0s), "0 of 10,000 files");
  }
};

BATCHSCOPE_SUITE(AuditRunTest);

}  // namespace
}  // namespace batchscope::test

#include "audit_run_test.moc"
