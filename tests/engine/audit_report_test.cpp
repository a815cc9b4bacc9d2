#include <QStringEncoder>

#include "engine/audit/merge.h"
#include "engine/audit/report.h"
#include "tests/support/run_case.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

QString storedReport() {
  return QString::fromStdString(contentOf(dataFile("report_format_1.jsonl")));
}

std::string summaryOfSaved(const QByteArray& content) {
  const Scratch scratch;
  Progress unwatched;
  return audit::mergeReports({scratch.write("in.jsonl", content.toStdString())},
                             scratch.path("out.jsonl"), unwatched)
      .summary.toJson();
}

class AuditReportTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void aReportOfFormatOneOpensWhole() {
    const std::vector<audit::Record> records = recordsIn(dataFile("report_format_1.jsonl"));
    QCOMPARE(records.size(), 4);
    QCOMPARE(records[0].figures.headline(),
             "1 sequence · 4 tokens · 75.0% trained · 20.0% padding");
    QCOMPARE(records[1].file, "run/step_10.json");
    QCOMPARE(records[1].findings.at(0).rule->id, "packing.padding-supervised");
    QCOMPARE(records[1].worst(), Severity::Error);
    QCOMPARE(records[2].status, audit::Status::Unreadable);
    QCOMPARE(records[3].status, audit::Status::Skipped);

    const audit::ReportHeader header =
        audit::readReportHeader(dataFile("report_format_1.jsonl")).value_or(audit::ReportHeader());
    QVERIFY(header.settings() == Settings().set(options::padId, 0, Source::File));
  }

  void itReadsTheSameAsEditorsSaveIt() {
    const std::string expected = summaryOfSaved(storedReport().toUtf8());
    QStringEncoder toUtf16(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom);
    QCOMPARE(summaryOfSaved(toUtf16.encode(storedReport())), expected);
    QCOMPARE(summaryOfSaved("\xEF\xBB\xBF" + storedReport().toUtf8()), expected);
    QCOMPARE(summaryOfSaved(storedReport().replace("\n", " \r\n\r\n").toUtf8()), expected);
    QCOMPARE(summaryOfSaved(storedReport().trimmed().toUtf8()), expected);
    const QRegularExpression count("(\"tokens\":)([0-9]+)");
    QVERIFY(storedReport().contains(count));
    QCOMPARE(summaryOfSaved(storedReport().replace(count, "\\1\\2.0").toUtf8()), expected);
    QCOMPARE(summaryOfSaved(storedReport().replace(count, "\\1\"\\2\"").toUtf8()), expected);
  }

  void keysAndRulesOfALaterReleaseAreNoObstacle() {
    const QString later = storedReport()
                              .replace("packing.padding-supervised", "packing.yet-to-come")
                              .replace("\"status\"", R"("more":[{"file":1}],"status")");
    QVERIFY(summaryOfSaved(later.toUtf8()).find("packing.yet-to-come") != std::string::npos);
  }

  void aLaterFormatIsRefused() {
    VERIFY_REFUSED(summaryOfSaved(storedReport().replace("\"schema\":1", "\"schema\":2").toUtf8()),
                   "in.jsonl", "format 2");
  }

  void damageIsNamedByItsLine() {
    VERIFY_REFUSED(summaryOfSaved(storedReport().replace("step_10.json\"", "step_10").toUtf8()),
                   "in.jsonl", "line 3", "--resume");
  }
};

BATCHSCOPE_SUITE(AuditReportTest);

}  // namespace
}  // namespace batchscope::test

#include "audit_report_test.moc"
#include "engine/core/options.h"
