#include <QJsonArray>
#include <QRegularExpression>

#include "engine/check/areas.h"
#include "tests/cli/command_suite.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

QStringList textsUnder(const QJsonValue& objects, const char* key) {
  QStringList texts;
  for (const auto& each : objects.toArray()) {
    texts << each.toObject().value(key).toString();
  }
  return texts;
}

class CheckCommandsTest : public CommandSuite {
  Q_OBJECT

 private Q_SLOTS:

  void initTestCase() {
    const auto batchWith = [](std::string_view labels) {
      return fmt::format(R"({{"input_ids": [[11, 12, 13, 14, 15, 16, 17]],
          "position_ids": [[0, 1, 2, 3, 0, 1, 2]], "labels": [{}]}})",
                         labels);
    };
    const std::string clean = batchWith("[-100, -100, 13, 14, -100, 16, 17]");
    const std::string leak = batchWith("[-100, -100, 13, 14, 15, 16, 17]");
    scratch().write("clean.json", clean);
    scratch().write("leak.json", leak);
    scratch().write("warning.json", batchWith("[-100, -100, 13, 14, -100, 99, 17]"));
    scratch().write("steps.json",
                    fmt::format(R"({{"pad_id": 0, "steps": [{}, {}]}})", clean, leak));
    scratch().write("lengths.json", "[3, 8, 1, 6, 3, 2, 9]");
  }

  void theExitCodeFollowsTheWorstFinding() {
    for (const auto& [arguments, exitCode] :
         {std::pair{"clean.json", 0},
          {"warning.json", 0},
          {"leak.json", 1},
          {"- < leak.json", 1},
          {"clean.json --fail-on warning", 0},
          {"warning.json --fail-on warning", 1},
          {"leak.json --fail-on warning", 1},
          {"--ignore packing.label-leak leak.json", 0},
          {"leak.json --ignore label-mismatch", 1},
          {"warning.json --fail-on warning --ignore cu-end --ignore label-mismatch", 0},
          {"steps.json", 1},
          {"steps.json --batch steps.0", 0}}) {
      const ProgramResult result = cli(QString("check ") + arguments);
      QVERIFY2(result.exitCode == exitCode, qPrintable(arguments + result.out + result.err));
    }
    QVERIFY(cli("check leak.json --ignore label-leak").out.contains("1 ignored"));
  }

  void badUsageSaysWhatToDo() {
    for (const auto& [arguments, word] :
         {std::pair{"check missing.json", "missing.json"},
          {"check lengths.json", "--map"},
          {"check clean.json --ignore nothing", "nothing"},
          {"check clean.json --fail-on info", "--fail-on"},
          {"check clean.json --dialect megatron", "cu_seqlens_q"},
          {"check steps.json --batch 7", "steps.0, steps.1"},
          {"rules nothing", "nothing"},
          {"plan lengths.json", "--capacity"},
          {"plan lengths.json --capacity 3 --cp 2 -o refused.npz", "--cp"},
          {"plan lengths.json --capacity 9 --strategy worst", "--strategy"}}) {
      const ProgramResult result = cli(arguments);
      QVERIFY2(result.exitCode == 2 && result.out.isEmpty() && result.err.contains(word),
               qPrintable(arguments + result.out + result.err));
    }
    QVERIFY(!scratch().fileNames().contains("refused.npz"));
  }

  void jsonOfOneBatchIsFlat() {
    const QJsonObject json = cli("check leak.json --eos-id 17 --json").json();
    QCOMPARE(json["schema"], 1);
    QVERIFY(!json.contains("batches"));
    QCOMPARE(json["packing"]["dialect"], "position-ids");
    QCOMPARE(json["packing"]["expected_labels"], "unshifted");
    QCOMPARE(json["packing"]["sequences"], 2);
    QCOMPARE(json["packing"]["tokens"], 7);
    QCOMPARE(json["packing"]["supervised"], 5);
    QCOMPARE(json["packing"]["label_offset"], 0);
    QCOMPARE(json["settings"]["eos-id"].toObject(),
             (QJsonObject{{"value", 17}, {"values", QJsonArray{17}}, {"source", "flag"}}));
    QVERIFY(textsUnder(json["not_checked"], "rule").contains("packing.double-bos"));

    QJsonObject finding = json["findings"][0].toObject();
    QVERIFY(!finding.take("message").toString().isEmpty());
    QVERIFY(!finding.take("advice").toString().isEmpty());
    QCOMPARE(finding, (QJsonObject{{"rule", "packing.label-leak"},
                                   {"severity", "error"},
                                   {"count", 1},
                                   {"tensor", "labels"},
                                   {"row", 0},
                                   {"index", 4}}));
  }

  void jsonOfSeveralBatchesNamesEach() {
    const QJsonObject json = cli("check steps.json --json").json();
    QVERIFY(!json.contains("packing"));
    QCOMPARE(textsUnder(json["batches"], "name"), (QStringList{"steps.0", "steps.1"}));
    QCOMPARE(json["batches"][0]["packing"]["supervised"], 4);
    QCOMPARE(json["batches"][1]["packing"]["supervised"], 5);
    QCOMPARE(json["batches"][1]["settings"]["pad-id"]["source"], "dump");
    QCOMPARE(textsUnder(json["findings"], "batch"), QStringList{"steps.1"});
    QCOMPARE(textsUnder(json["findings"], "tensor"), QStringList{"steps.1.labels"});
  }

  void theExcerptPointsAtTheOffender() {
    const QString text = cli("check leak.json").out;
    const QStringList lines = text.split("\n");
    const QStringList labels = lines.filter(QRegularExpression("^ +label .* 14 +│ +15 +16"));
    const QStringList caret = lines.filter(QRegularExpression(R"(^ +\^)"));
    QVERIFY2(labels.size() == 1 && caret.size() == 1, qPrintable(text));
    QCOMPARE(labels.front().mid(caret.front().indexOf("^") - 1, 2), "15");
    QVERIFY(text.contains("row 0, index 4"));
    QVERIFY(text.contains("Not checked"));
  }

  void namesInADumpCannotSteerTheTerminal() {
    const std::string leak = contentOf(scratch().path("leak.json"));
    const std::string name = R"(\u001b[2J\u009b31m\u0007\r)";
    scratch().write("one.json", fmt::format(R"({{"{}": {}}})", name, leak));
    scratch().write("two.json", fmt::format(R"({{"{0}a": {1}, "{0}b": {1}}})", name, leak));
    scratch().write("none.json", fmt::format(R"({{"{}": [1, 2]}})", name));
    scratch().write("derived.json",
                    fmt::format(R"({{"{}": {{"input_ids": [1, 2], "loss_mask": [0, 0]}}}})", name));
    const QRegularExpression control(R"([\x{1b}\x{9b}\x{07}\r])");
    for (const char* arguments :
         {"check one.json", "check two.json", "check none.json", "check derived.json",
          "check two.json --batch c", "plan none.json --capacity 4"}) {
      const ProgramResult result = cli(arguments);
      const QString shown = result.out + result.err;
      QVERIFY2(shown.contains("[2J") && !shown.contains(control), arguments);
    }
  }

  void rulesListsAndExplains() {
    const QString list = cli("rules").out;
    const QJsonValue rules = cli("rules --json").json().value("rules");
    QStringList ids;
    for (const Rule* rule : allRules()) {
      ids << QString::fromStdString(std::string(rule->id));
      QVERIFY2(list.contains(ids.back()), qPrintable(ids.back()));
    }
    QCOMPARE(textsUnder(rules, "rule"), ids);
    QCOMPARE(ids.removeDuplicates(), 0);
    for (const char* key : {"severity", "when", "why", "advice"}) {
      QVERIFY2(!textsUnder(rules, key).contains(""), key);
    }

    const ProgramResult one = cli("rules label-leak");
    QCOMPARE(one.exitCode, 0);
    QVERIFY(one.out.startsWith("packing.label-leak") && one.out.contains("Try:"));
    QVERIFY(!one.out.contains("packing.cu-end"));
  }

  void planComparesTheStrategies() {
    const QJsonObject json = cli("plan lengths.json --capacity 10 --json").json();
    QCOMPARE(json["tokens"], 32);
    QCOMPARE(json["lower_bound"], 4);
    QCOMPARE(json["strategies"].toObject().keys(),
             (QStringList{"bfd", "ffd", "none", "sequential"}));
    QCOMPARE(json["strategies"]["sequential"]["efficiency"], 0.64);
    QCOMPARE(json["strategies"]["bfd"]["max_bin_cost"], 82);
    QVERIFY(
        cli("plan lengths.json --capacity 10").out.contains(QRegularExpression("bfd +4 +80.0%")));
  }

  void planWritesTheChosenStrategy() {
    const auto binsWith = [this](const QString& arguments) {
      const ProgramResult result = cli("plan lengths.json -o bins.npz " + arguments);
      return result.exitCode == 0
                 ? intsOf(tensorIn(readFile(scratch().path("bins.npz")), "bin_index"))
                 : Ints();
    };
    QCOMPARE(binsWith("--capacity 10"), (Ints{2, 1, 0, 2, 3, 1, 0}));
    QCOMPARE(binsWith("--capacity 10 --strategy sequential"), (Ints{0, 1, 1, 2, 2, 3, 4}));
    QCOMPARE(binsWith("--capacity 7 --strategy none --overflow drop"),
             (Ints{0, -1, 1, 2, 3, 4, -1}));
  }
};

BATCHSCOPE_SUITE(CheckCommandsTest);

}  // namespace
}  // namespace batchscope::test

#include "check_commands_test.moc"
