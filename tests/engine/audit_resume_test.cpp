#include <filesystem>

#include "tests/support/run_case.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

/// A run, and what an audit of it gives if nothing stops it.
struct UnbrokenAudit {
  Scratch scratch;
  std::string run = writeMixedRun(scratch);
  std::string report = scratch.path("report.jsonl");
  std::string summary = auditInto(report, {run}).toJson();
  std::string text = contentOf(report);

  void leave(std::string_view content) const { scratch.write("report.jsonl", content); }

  /// The header, and that many records.
  std::string firstLines(int records) const {
    size_t end = 0;
    for (int line = 0; line <= records; ++line) {
      end = text.find('\n', end) + 1;
    }
    return text.substr(0, end);
  }
};

class AuditResumeTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void cutAtAnyByteItEndsAsAnUnbrokenRun() {
    const UnbrokenAudit audit;
    for (size_t length = 0; length <= audit.text.size(); ++length) {
      // Every byte near the ends of lines, where the cases differ, and a sample of the others.
      const size_t near = length - std::min<size_t>(length, 3);
      if (length > 40 && length % 37 != 0 && audit.text.find('\n', near) > length + 3) {
        continue;
      }
      audit.leave(audit.text.substr(0, length));
      QCOMPARE(auditInto(audit.report, {audit.run}, "--resume").toJson(), audit.summary);
      QVERIFY2(contentOf(audit.report) == audit.text, qPrintable(QString::number(length)));
    }
  }

  void theZerosThatACrashLeavesAreDropped() {
    const UnbrokenAudit audit;
    audit.leave(audit.firstLines(2) + std::string(5000, '\0'));
    auditInto(audit.report, {audit.run}, "--resume");
    QCOMPARE(contentOf(audit.report), audit.text);
  }

  void withNoReportYetItBegins() {
    const UnbrokenAudit audit;
    auditInto(audit.scratch.path("new.jsonl"), {audit.run}, "--resume");
    QCOMPARE(contentOf(audit.scratch.path("new.jsonl")), audit.text);
  }

  void whatIsDoneIsNotReadAgain() {
    const UnbrokenAudit audit;
    audit.leave(audit.firstLines(2));
    // Only reading it could show that the file has changed, since its size and its time have not.
    const std::string done = audit.scratch.path("run/step_9.json");
    const auto written = std::filesystem::last_write_time(done);
    audit.scratch.write("run/step_9.json", std::string(contentOf(done).size(), '?'));
    std::filesystem::last_write_time(done, written);
    auditInto(audit.report, {audit.run}, "--resume");
    QCOMPARE(contentOf(audit.report), audit.text);
  }

  void filesThatHaveComeSinceTakeTheirPlaces() {
    const UnbrokenAudit audit;
    audit.scratch.write("run/step_1.json", faultyDump());
    audit.scratch.write("run/step_50.json", cleanDump());
    const std::string fresh = audit.scratch.path("fresh.jsonl");
    QCOMPARE(auditInto(audit.report, {audit.run}, "--resume").toJson(),
             auditInto(fresh, {audit.run}).toJson());
    QCOMPARE(contentOf(audit.report), contentOf(fresh));
  }

  void theRecordOfADeletedDumpStays() {
    const UnbrokenAudit audit;
    audit.leave(audit.firstLines(2));
    std::filesystem::remove(audit.run + "/step_10.json");
    QCOMPARE(auditInto(audit.report, {audit.run}, "--resume").toJson(), audit.summary);
  }

  void deletingAnUnreadableDumpDoesNotClearIt() {
    const Scratch scratch;
    const std::string run = writeCleanRun(scratch, 2);
    scratch.write("run/step_0/rank_0.json", cutDump());
    const std::string report = scratch.path("report.jsonl");
    QCOMPARE(auditInto(report, {run}).unreadable().files, 1);
    std::filesystem::remove(run + "/step_0/rank_0.json");
    QCOMPARE(auditInto(report, {run}, "--resume").unreadable().files, 1);
    QCOMPARE(auditInto(report, {run}).unreadable().files, 0);
  }

  void aNameThatIsNoUtf8IsKnownAgain() {
    const Scratch scratch;
    const std::string run = writeCleanRun(scratch, 1);
    std::filesystem::copy(run + "/step_0/rank_0.json", run + "/caf\xE9.json");
    const std::string report = scratch.path("report.jsonl");
    auditInto(report, {run});
    QCOMPARE(auditInto(report, {run}, "--resume").files(), 2);
    QCOMPARE(recordsIn(report).at(0).file, run + "/caf\xE9.json");
  }

  void anotherAuditsReportIsRefusedAndKept() {
    const UnbrokenAudit audit;
    const std::string other = audit.scratch.write("other/a.json", cleanDump());
    VERIFY_REFUSED(auditInto(audit.report, {audit.run}, "--resume --cp 2"),
                   "another value of --cp");
    VERIFY_REFUSED(auditInto(audit.report, {audit.run}, "--resume --shard 0/2"), "is shard 0/1");
    VERIFY_REFUSED(auditInto(audit.report, {other}, "--resume"), "is an audit of");
    QCOMPARE(contentOf(audit.report), audit.text);
    VERIFY_REFUSED(auditInto(other, {audit.run}, "--resume"), "is not an audit's report");
    QCOMPARE(contentOf(other), cleanDump());
  }

  void aSecondWriterIsRefused() {
    const UnbrokenAudit audit;
    std::string refusal;
    Progress progress([&](std::string_view stage, double /*fraction*/) {
      if (refusal.empty() && stage.find(" of 6 files") != std::string_view::npos) {
        refusal = errorOf([&audit] { auditInto(audit.report, {audit.run}); });
      }
    });
    auditInto(audit.report, {audit.run}, "--jobs 1", &progress);
    QVERIFY2(refusal.find("being written by another audit") != std::string::npos, refusal.c_str());
    QCOMPARE(contentOf(audit.report), audit.text);
  }
};

BATCHSCOPE_SUITE(AuditResumeTest);

}  // namespace
}  // namespace batchscope::test

#include "audit_resume_test.moc"
