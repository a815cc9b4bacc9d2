#include <batchscope/batchscope.h>

#include <QJsonArray>

#include "engine/report/json.h"
#include "engine/samples/samples.h"
#include "tests/cli/command_suite.h"
#include "tests/gui/driver.h"
#include "tests/support/run_case.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

/// Returns the findings as `--json` prints them, with all their keys.
QJsonArray jsonOfFindings(const std::vector<Finding>& findings) {
  JsonWriter json;
  writeFindings(json, findings);
  return QJsonDocument::fromJson(QByteArray::fromStdString(json.finish()))["findings"].toArray();
}

QJsonArray findingsOfLibrary(const std::string& path, const api::Settings& settings = {}) {
  const api::Result result = api::check(api::Dump::read(path), settings);
  return QJsonDocument::fromJson(QByteArray::fromStdString(result.json))["findings"].toArray();
}

/// Returns the findings of each file that an audit has checked.
std::map<std::string, QJsonArray> findingsOfReport(const std::string& path) {
  std::map<std::string, QJsonArray> byFile;
  for (const QByteArray& line : QByteArray::fromStdString(contentOf(path)).split('\n')) {
    if (const QJsonObject record = QJsonDocument::fromJson(line).object();
        record["status"] == "checked") {
      byFile[record["file"].toString().toStdString()] = record["findings"].toArray();
    }
  }
  return byFile;
}

/// The window checks the batches of a dump one by one, and keeps each report.
QJsonArray findingsOfWindow(const gui::Document& document) {
  std::vector<Finding> all;
  for (const gui::BatchEntry& batch : document.batches()) {
    all.insert(all.end(), batch.report->findings.begin(), batch.report->findings.end());
  }
  return jsonOfFindings(all);
}

class FrontEndsTest : public CommandSuite {
  Q_OBJECT

 private Q_SLOTS:

  void allFourAgreeOnEveryDump_data() {
    QTest::addColumn<QString>("name");
    for (const samples::Sample& sample : samples::all()) {
      if (sample.makeTensors != nullptr) {
        const std::string name(sample.name);
        QTest::newRow(name.c_str()) << QString::fromStdString(name);
      }
    }
  }

  void allFourAgreeOnEveryDump() {
    QFETCH(const QString, name);
    const std::string path = scratch().path("sample.safetensors");
    QCOMPARE(cli("sample " + name + " -o sample.safetensors").exitCode, 0);
    // The window gives a sample its tokenizer.
    QCOMPARE(cli("sample tokenizer -o tokenizer.json").exitCode, 0);
    const std::string tokenizer = scratch().path("tokenizer.json");
    const ProgramResult checked = cli("check sample.safetensors --tokenizer tokenizer.json --json");
    QCOMPARE(run("rm -f report.jsonl; batchscope-cli audit sample.safetensors --tokenizer "
                 "tokenizer.json -o report.jsonl")
                 .exitCode,
             std::min(checked.exitCode, 1));
    const std::map<std::string, QJsonArray> audited =
        findingsOfReport(scratch().path("report.jsonl"));
    Driver driver;
    driver.openSample(name.toStdString());
    const gui::Document& document = driver.window().document();

    if (name == "lengths") {
      // It is no batch, and none of the four may call it clean.
      QCOMPARE(checked.exitCode, 2);
      QVERIFY_THROWS_EXCEPTION(api::Error, findingsOfLibrary(path));
      QVERIFY(recordsIn(scratch().path("report.jsonl")).at(0).status == audit::Status::Unreadable);
      QVERIFY(!document.report()->anyAreaApplies() &&
              !driver.window().workspace().outcome().wasChecked);
      return;
    }
    QVERIFY(checked.json().contains("findings"));
    const QJsonArray expected = checked.json()["findings"].toArray();
    QCOMPARE(findingsOfLibrary(path, {{"tokenizer", tokenizer}}), expected);
    QCOMPARE(audited.at("sample.safetensors"), expected);
    QCOMPARE(findingsOfWindow(document), expected);

    // Every tab that judges the batch shows the one report, and checks nothing again.
    const std::shared_ptr<const BatchReport> report = document.report();
    for (const char* area : {"packing", "positions", "bev"}) {
      driver.window().workspaces().choose(area);
      driver.settle();
      const gui::Workspace& shown = driver.window().workspace();
      if (shown.hasResult() && shown.command().name != "pack") {
        QCOMPARE(jsonOfFindings(shown.outcome().findings), jsonOfFindings(report->findings));
      }
      QVERIFY(document.report() == report);
    }
  }

  void allFourAgreeOnTheDumpsOfTheRun() {
    QCOMPARE(cli("sample run -o run").exitCode, 0);
    const ProgramResult audited = cli("audit run -o run.jsonl --json");
    QCOMPARE(audited.exitCode, 1);
    Driver driver;
    std::map<std::string, int64_t> filesOfRule;
    for (const auto& [file, findings] : findingsOfReport(scratch().path("run.jsonl"))) {
      QCOMPARE(findingsOfLibrary(scratch().path(file)), findings);
      for (const auto& finding : findings) {
        const std::string rule = finding.toObject()["rule"].toString().toStdString();
        if (++filesOfRule[rule] == 1) {
          QCOMPARE(cli(QString::fromStdString("check --json " + file)).json()["findings"].toArray(),
                   findings);
          driver.drop({scratch().path(file)});
          QCOMPARE(findingsOfWindow(driver.window().document()), findings);
        }
      }
    }

    driver.openSample("run");
    std::map<std::string, int64_t> shown;
    QStringList acrossFiles;
    for (const Finding& finding : driver.window().workspace().outcome().findings) {
      if (finding.rule->id.starts_with("run.")) {
        acrossFiles << QString::fromStdString(finding.message);
      } else {
        shown[std::string(finding.rule->id)] = finding.count;
      }
    }
    QStringList ofAudit;
    for (const auto& finding : audited.json()["findings"].toArray()) {
      ofAudit << finding.toObject()["message"].toString();
    }
    QVERIFY(!ofAudit.empty() && acrossFiles == ofAudit);
    shown.erase("unreadable");
    QVERIFY(!shown.empty() && shown == filesOfRule);
  }

  /// The library and the audit take only dumps.
  void theCliAndTheWindowAgreeOnTablesAndTrees() {
    for (const QString& name : QStringList{"profiling", "trtllm"}) {
      QCOMPARE(cli("sample " + name + " -o " + name).exitCode, 0);
      const QJsonArray expected = cli("check --json " + name).json()["findings"].toArray();
      Driver driver;
      driver.drop({scratch().path(name.toStdString())});
      const QJsonArray shown = jsonOfFindings(driver.window().workspace().outcome().findings);
      QVERIFY(!expected.empty());
      QCOMPARE(shown.size(), expected.size());
      for (qsizetype index = 0; index < shown.size(); ++index) {
        // The window's list has no column for the table or the path, so it adds that to the
        // message.
        QJsonObject own = shown[index].toObject();
        VERIFY_HAS(own["message"].toString(), expected[index]["message"].toString());
        own["message"] = expected[index]["message"];
        QCOMPARE(own, expected[index].toObject());
      }
    }
  }

  void steppingThroughBatchesChecksNoneAgain() {
    Driver driver;
    driver.openSample("micro-batches");
    gui::Document& document = driver.window().document();
    const std::vector<gui::BatchEntry> before = document.batches();
    QCOMPARE(before.size(), 4U);
    for (const gui::BatchEntry& batch : before) {
      document.changeSetting(options::batch, {batch.name});
      driver.settle();
      QVERIFY(document.report() == batch.report);
    }
  }

  void aBatchThatAnAreaRefusesIsDrawnButNotCalledClean() {
    Driver driver;
    driver.drop(
        {scratch().write("mixed.json", R"({"input_ids": [[1, 2, 3]], "ranks_bev": [0, 1]})")});
    driver.window().workspaces().choose("packing");
    driver.settle();
    QVERIFY(driver.window().workspace().hasResult());
    QVERIFY(!driver.window().workspace().outcome().wasChecked);
    const ProgramResult refused =
        cli(QString::fromStdString("check " + scratch().path("mixed.json")));
    QCOMPARE(refused.exitCode, 2);
    QCOMPARE("batchscope-cli: " + driver.window().message() + "\n", refused.err);
  }

  void packingDoesNotHideThatTheCheckWasRefused() {
    Driver driver(flags("--unpad mask --dialect nemo-thd"));
    driver.openSample("pad-is-eos");
    QCOMPARE(driver.window().workspace().command().name, "pack");
    QVERIFY(!driver.window().workspace().outcome().wasChecked);
    VERIFY_HAS(driver.window().message(), "--dialect nemo-thd needs cu_seqlens");
  }

  void aTokenizerThatWasRefusedCountsOnceItIsMended() {
    const std::string tokenizer = scratch().write("model/tokenizer.json", "{");
    scratch().write("model/config.json", R"({"vocab_size": 3})");
    Driver driver;
    const gui::Document& document = driver.window().document();
    driver.drop(
        {scratch().write("wide.json", R"({"input_ids": [[1, 2, 7]], "labels": [[1, 2, 7]]})")});
    driver.drop({tokenizer});
    QVERIFY(!document.tokenizer() && document.report()->findings.empty());

    scratch().write("model/tokenizer.json", R"({"model": {"vocab": {"a": 0}}})");
    driver.drop({tokenizer});
    QCOMPARE(document.report()->findings.size(), 2U);
    QVERIFY(document.report()->findings.front().rule->id == "packing.id-range");
    QVERIFY(document.report()->findings.back().rule->id == "packing.label-range");

    // A run has no batch of its own to show the model's settings by.
    const Scratch other;
    driver.drop({writeCleanRun(other, 1, 1)});
    QVERIFY(document.run() && !document.dump());
    QCOMPARE(document.effectiveSettings().integerIfAny(options::vocabSize), 3);
  }

  void aScreenshotPrintsWhatTheWindowSays() {
    const ProgramResult leak =
        run("batchscope --default-sample tiny --sample label-leak --screenshot s.png");
    QCOMPARE(leak.exitCode, 0);
    for (const char* words :
         {"label-leak: 1 error", "sequences", "error packing.label-leak", "saved as s.png"}) {
      VERIFY_HAS(leak.out, words);
    }
    VERIFY_HAS(run("batchscope --default-sample tiny --screenshot s.png").out, "tiny: no findings");
  }
};

BATCHSCOPE_SUITE(FrontEndsTest);

}  // namespace
}  // namespace batchscope::test

#include "front_ends_test.moc"
