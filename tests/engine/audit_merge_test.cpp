#include <filesystem>

#include <fmt/format.h>

#include "engine/audit/merge.h"
#include "engine/audit/report_writer.h"
#include "tests/support/random.h"
#include "tests/support/run_case.h"
#include "tests/support/shard_case.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

std::vector<std::string> auditInShards(const Scratch& scratch, int64_t count) {
  std::vector<std::string> reports;
  reports.reserve(count);
  for (int64_t index = 0; index < count; ++index) {
    reports.push_back(scratch.path(fmt::format("part{}.jsonl", index)));
    auditInto(reports.back(), {scratch.path("run")}, fmt::format("--shard {}/{}", index, count));
  }
  return reports;
}

Tally mergeInto(const Scratch& scratch, const std::vector<std::string>& reports) {
  Progress unwatched;
  return audit::mergeReports(reports, scratch.path("all.jsonl"), unwatched).summary;
}

void writeAnyRun(const Scratch& scratch) {
  scratch.write("run/notes.txt", "no dump");
  scratch.write("run/step_121.json", anyOf<std::string>({cleanDump(), cutDump()}));
  for (int64_t left = anyBetween(0, 14); left > 0; --left) {
    const int64_t tokens = anyBetween(2, 12);
    scratch.write(
        fmt::format(fmt::runtime(anyOf<std::string>(
                        {"run/step_{}.json", "run/step_{:03}.json", "run/{}/rank_0.json"})),
                    anyBetween(0, 120)),
        anyOf<std::string>({cleanDump(tokens), faultyDump(tokens), cutDump(), "{}"}));
  }
}

void giveEachRankAFolder(const Scratch& scratch, int64_t steps) {
  for (int64_t file = 0; file < 2 * steps; ++file) {
    if (const std::string path = scratch.path(dumpName(file / 2, file % 2));
        std::filesystem::exists(path)) {
      scratch.write(fmt::format("run/rank_{}/step_{}.json", file % 2, file / 2), contentOf(path));
      std::filesystem::remove(path);
    }
  }
}

class AuditMergeTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void shardedAndMergedInAnyOrderEqualsASingleRun() {
    QVERIFY(rc::check([] {
      const Scratch scratch;
      writeAnyRun(scratch);
      const Tally single = auditInto(scratch.path("single.jsonl"), {scratch.path("run")});

      std::vector<std::string> reports = auditInShards(scratch, anyBetween(1, 5));
      for (int64_t i = 1; i < std::ssize(reports); ++i) {
        std::swap(reports[i], reports[anyBetween(0, i)]);
      }
      RC_ASSERT(mergeInto(scratch, reports).toJson() == single.toJson());
      RC_ASSERT(contentOf(scratch.path("all.jsonl")) == contentOf(scratch.path("single.jsonl")));
    }));
  }

  void findingsAcrossFilesAreThoseOfASingleRunAfterAnyMergeOrResume() {
    QVERIFY(rc::check([] {
      const Scratch scratch;
      const int64_t steps = anyBetween(3, 6);
      const std::string run = writeShardedRun(
          scratch, steps, 1, 2, anyOf<Cut>({allCuts.begin(), allCuts.end()}), oneIn(2));
      for (const int64_t rank : {0, 1}) {
        scratch.write(dumpName(steps, rank), contentOf(scratch.path(dumpName(steps - 1, rank))));
      }
      plantLabelAtSeam(scratch, 0, 0);
      if (oneIn(2)) {
        std::filesystem::remove(scratch.path(dumpName(1, anyBetween(0, 1))));
      }
      if (oneIn(2)) {
        giveEachRankAFolder(scratch, steps + 1);
      }
      const Tally single = auditInto(scratch.path("single.jsonl"), {run});
      const std::string whole = contentOf(scratch.path("single.jsonl"));
      RC_ASSERT(single.toJson().find("run.batch-repeated") != std::string::npos);
      RC_ASSERT(single.toJson().find("packing.label-mismatch") != std::string::npos);

      RC_ASSERT(mergeInto(scratch, auditInShards(scratch, anyBetween(2, 3))).toJson() ==
                single.toJson());
      RC_ASSERT(contentOf(scratch.path("all.jsonl")) == whole);

      scratch.write("all.jsonl", whole.substr(0, anyBetween(0, std::ssize(whole))));
      RC_ASSERT(auditInto(scratch.path("all.jsonl"), {run}, "--resume").toJson() ==
                single.toJson());
      RC_ASSERT(contentOf(scratch.path("all.jsonl")) == whole);
    }));
  }

  void shardsThatWereSplitInAnotherWayAreResumedIntoTheirPlaces() {
    const Scratch scratch;
    const std::string run = writeShardedRun(scratch, 2, 1, 2);
    auditInto(scratch.path("single.jsonl"), {run});
    const std::vector<std::string> parts = auditInShards(scratch, 2);
    // The second shard holds the first one's step, so that nobody has the other.
    scratch.write("part1.jsonl",
                  QString::fromStdString(contentOf(parts[0])).replace("0/2", "1/2").toStdString());
    VERIFY_REFUSED(mergeInto(scratch, parts), "no shard has checked 2 files", "--resume");
    auditInto(parts[1], {run}, "--shard 1/2 --resume");
    QCOMPARE(recordsIn(parts[1]).size(), 2);
    mergeInto(scratch, parts);
    QCOMPARE(contentOf(scratch.path("all.jsonl")), contentOf(scratch.path("single.jsonl")));
  }

  void everyShardThatIsMissingOrUnfinishedIsNamed() {
    const Scratch scratch;
    writeMixedRun(scratch);
    const std::vector<std::string> parts = auditInShards(scratch, 4);
    const std::string whole = contentOf(parts[2]);
    scratch.write("part2.jsonl", whole.substr(0, whole.size() - 10));
    std::filesystem::remove(parts[3]);
    VERIFY_REFUSED(mergeInto(scratch, {parts[0], parts[2], parts[3]}), "1/4", "3/4", "are missing",
                   "shard 2/4", "part2.jsonl) is unfinished", "part3.jsonl is missing");
    QVERIFY(!std::filesystem::exists(scratch.path("all.jsonl")));
  }

  void aShardThatHasLostALineIsUnfinished() {
    const Scratch scratch;
    writeMixedRun(scratch);
    const std::vector<std::string> parts = auditInShards(scratch, 2);
    std::string text = contentOf(parts[1]);
    const size_t second = text.find('\n');
    scratch.write("part1.jsonl", text.erase(second, text.find('\n', second + 1) - second));
    VERIFY_REFUSED(mergeInto(scratch, parts), "shard 1/2", "unfinished");
    scratch.write("part1.jsonl", "");
    VERIFY_REFUSED(mergeInto(scratch, parts), "part1.jsonl is unfinished", "shard 1/2 is missing");
  }

  void shardsOfDifferentAuditsAreRefused() {
    const Scratch scratch;
    const std::string run = writeMixedRun(scratch);
    const std::vector<std::string> parts = auditInShards(scratch, 2);
    VERIFY_REFUSED(mergeInto(scratch, {parts[0], parts[1], parts[1]}), "both shard 1/2");
    VERIFY_REFUSED(mergeInto(scratch, {parts[0], run + "/step_9.json"}), "is no audit report");

    auditInto(parts[1], {run}, "--shard 1/3");
    VERIFY_REFUSED(mergeInto(scratch, parts), "0/2 and 1/3");
    auditInto(parts[1], {run}, "--shard 1/2 --pad-id 3");
    VERIFY_REFUSED(mergeInto(scratch, parts), "differ in --pad-id");
    scratch.write("run/step_1.json", cleanDump());
    auditInto(parts[1], {run}, "--shard 1/2");
    VERIFY_REFUSED(mergeInto(scratch, parts), "different lists", "--files-from");
  }

  void aShardIsAnIndexBelowACount() {
    const Scratch scratch;
    const std::string run = writeCleanRun(scratch, 1);
    for (const std::string shard : {"2/2", "-1/2", "0/0", "1", "a/b", "1/2/3"}) {
      VERIFY_REFUSED(auditInto(scratch.path("r.jsonl"), {run}, "--shard " + shard), "--shard");
    }
  }

  void aReportThatIsBeingWrittenIsNotReplaced() {
    const Scratch scratch;
    writeMixedRun(scratch);
    const std::vector<std::string> parts = auditInShards(scratch, 2);
    {
      const audit::ReportAppender running(scratch.path("all.jsonl"));
      VERIFY_REFUSED(mergeInto(scratch, parts), "all.jsonl", "being written by another audit");
      QCOMPARE(contentOf(scratch.path("all.jsonl")), "");
    }
    QCOMPARE(mergeInto(scratch, parts).files(), 6);
  }
};

BATCHSCOPE_SUITE(AuditMergeTest);

}  // namespace
}  // namespace batchscope::test

#include "audit_merge_test.moc"
