#include <QJsonDocument>
#include <QJsonObject>

#include "tests/support/checking.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

using packing::Stage;

/// Its positions break at index 2, and a max_seqlen of 1 is too small.
std::string flawedBatchWith(std::string_view members) {
  return fmt::format(R"({{"input_ids": [1, 2, 3, 4, 5, 6, 7, 8], "max_seqlen": 1,
      "position_ids": [0, 1, 3, 4, 5, 6, 7, 8], {}}})",
                     members);
}

/// Empty if the rule ran.
std::string lackOf(const BatchReport& report, std::string_view rule) {
  const auto found = std::ranges::find(report.unchecked, rule,
                                       [](const Unchecked& each) { return shortIdOf(*each.rule); });
  return found == report.unchecked.end() ? "" : found->lacks;
}

QStringList packingKeysOf(const BatchReport& report) {
  const QByteArray json = QByteArray::fromStdString(CheckReport{.batches = {report}}.toJson());
  return QJsonDocument::fromJson(json).object().value("packing").toObject().keys();
}

class CheckReportTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void brokenBoundariesEndTheCheck() {
    const std::vector<std::tuple<std::string_view, Stage, QString>> endings{
        {R"("cu_seqlens": [1, 9], "loss_mask": [1])", Stage::Shapes, "E shape loss_mask"},
        {R"("cu_seqlens": [1, 9])", Stage::Order, "E cu-order cu_seqlens 0:0"},
        {R"("cu_seqlens": [0, 9])", Stage::End, "E cu-end cu_seqlens 0:1"},
        {R"("cu_seqlens": [0, 16])", Stage::Boundaries, "E max-seqlen max_seqlen"}};
    for (const auto& [members, stage, findings] : endings) {
      const BatchReport report = reportOn(flawedBatchWith(members));
      QCOMPARE(outlineOf(report.findings), findings);
      QVERIFY(packingOf(report).lastStage == stage);
      QVERIFY(!lackOf(report, "position-break").empty());
      QCOMPARE(packingKeysOf(report).contains("cp_shard"), stage == Stage::Boundaries);
      QVERIFY(!packingKeysOf(report).contains("sequences"));
    }
  }

  void otherFindingsDoNotEndItAndTheWorstComeFirst() {
    const BatchReport report = reportOn(flawedBatchWith(R"("cu_seqlens": [0, 7])"));
    QCOMPARE(outlineOf(report.findings),
             "E max-seqlen max_seqlen; E position-break position_ids 0:2; W cu-end cu_seqlens 0:1");
    for (const char* key : {"dialect", "expected_labels", "cp_shard", "sequences", "tokens",
                            "supervised", "label_offset"}) {
      QVERIFY2(packingKeysOf(report).contains(key), key);
    }
  }

  void labelsThatAreFarOffAreNotJudgedOneByOne() {
    const auto reportWith = [](std::string_view labels) {
      return reportOn(
          fmt::format(R"({{"input_ids": [1, 2, 3, 4, 5, 6, 7], "labels": {}}})", labels));
    };
    const BatchReport twice = reportWith("[3, 4, 5, 6, 7, 9, -100]");
    QCOMPARE(outlineOf(twice.findings), "E double-shift labels");
    QVERIFY(packingOf(twice).lastStage == Stage::Slots);
    QVERIFY(!lackOf(twice, "label-mismatch").empty());
    QCOMPARE(outlineOf(reportWith("[-100, 1, 2, 3, 4, 5, 9]").findings), "E missing-shift labels");
    QCOMPARE(outlineOf(reportWith("[2, 3, 4, 5, 6, 9, -100]").findings),
             "W double-shift labels; W label-mismatch labels 0:5");
  }

  void aGuessedConventionOnlyWarns() {
    Dump dump =
        dumpOfJson(R"({"x": {"input_ids": [1, 2, 3, 4, 5], "labels": [2, 3, 4, 5, -100]}})");
    QCOMPARE(findingsIn(dump), "W double-shift x.labels");
    QVERIFY(reportOn(dump).findings.front().message.find("--labels") != std::string::npos);
    QCOMPARE(findingsIn(dump, "--labels shifted"), "");
    QCOMPARE(findingsIn(dump, "--labels unshifted"), "E double-shift x.labels");
    dump.records.push_back({"x", "transformers.tokenization_utils_base.BatchEncoding"});
    QCOMPARE(findingsIn(dump), "E double-shift x.labels");

    QCOMPARE(findingsIn(
                 R"({"tokens": [1, 2, 3, 4], "labels": [1, 2, 3, 4], "loss_mask": [1, 1, 1, 1]})"),
             "W missing-shift labels");
    QCOMPARE(findingsIn(R"({"tokens": [1, 2, 3, 4], "shift_labels": [1, 2, 3, 4]})"),
             "E missing-shift shift_labels");
  }

  void rulesThatCannotRunSayWhatTheyLack() {
    const BatchReport bare = reportOn(R"({"input_ids": [1, 2, 3, 4]})");
    QCOMPARE(outlineOf(bare.findings), "");
    QCOMPARE(packingOf(bare).supervised, std::nullopt);
    for (const auto& [rule, lack] : {std::pair{"cp-divisible", "--cp"},
                                     {"total-divisible", "--tp"},

                                     {"double-bos", "--bos-id"},
                                     {"unsupervised", "labels"},
                                     {"padding-supervised", "labels"}}) {
      QVERIFY2(lackOf(bare, rule).find(lack) != std::string::npos, rule);
    }

    const BatchReport full =
        reportOn(flawedBatchWith(R"("cu_seqlens": [0, 8], "labels": [2, 3, 4, 5, 6, 7, 8, -100])"),
                 "--cp 1 --tp 1 --bos-id 1 --eos-id 8 --placeholder-id 9 --vocab-size 10");
    QCOMPARE(full.unchecked.size(), 0U);
  }

  void leftPaddingWithAnIdThatIsBosAndEosIsNoDoubleBos() {
    const std::string batch = R"({"input_ids": [[9, 9, 9, 4], [9, 2, 3, 4]]})";
    const BatchReport report = reportOn(batch, "--bos-id 9 --eos-id 9");
    QCOMPARE(outlineOf(report.findings), "");
    QVERIFY(lackOf(report, "double-bos").starts_with("--pad-id"));
    QCOMPARE(findingsIn(batch, "--bos-id 9 --eos-id 8"), "W double-bos input_ids 0:1");
  }

  void ignoreLeavesOutARuleButItStillEndsTheCheck() {
    const std::string batch = flawedBatchWith(R"("cu_seqlens": [0, 7])");
    const BatchReport report = reportOn(batch, "--ignore packing.max-seqlen --ignore cu-end");
    QCOMPARE(outlineOf(report.findings), "E position-break position_ids 0:2");
    QCOMPARE(report.ignored, 2);
    VERIFY_REFUSED(reportOn(batch, "--ignore cu-edn"), "cu-edn", "rules");

    const BatchReport ended =
        reportOn(flawedBatchWith(R"("cu_seqlens": [1, 8])"), "--ignore cu-order");
    QCOMPARE(outlineOf(ended.findings), "");
    QVERIFY(!lackOf(ended, "max-seqlen").empty());
  }

  void dialectOverridesWhatIsDetected() {
    const std::string_view batch = R"({"input_ids": [1, 2, 3, 4, 5, 6], "cu_seqlens": [0, 6],
        "position_ids": [0, 1, 0, 1, 0, 1]})";
    QCOMPARE(findingsIn(batch), "E position-break position_ids 0:2 x2");

    const BatchReport forced = reportOn(batch, "--dialect position-ids");
    QCOMPARE(outlineOf(forced.findings), "");
    QCOMPARE(packingOf(forced).sequences, 3);
    QVERIFY(packingOf(forced).detected->name == "nemo-thd");
    QVERIFY(packingOf(forced).dialect->name == "position-ids");
    VERIFY_REFUSED(reportOn(batch, "--dialect megatron"), "cu_seqlens_q", "nemo-thd");
  }

  void aDumpWithNothingToCheckIsRefused() {
    VERIFY_REFUSED(reportOn(R"({"words": [1, 2]})"), "batch.json", "words", "--map");
    QCOMPARE(packingOf(reportOn(R"({"words": [1, 2]})", "--map input_ids=words")).tokens, 2);
  }
};

BATCHSCOPE_SUITE(CheckReportTest);

}  // namespace
}  // namespace batchscope::test

#include "check_report_test.moc"
