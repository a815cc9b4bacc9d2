#include <QJsonArray>

#include "tests/cli/command_suite.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

class BevCommandTest : public CommandSuite {
  Q_OBJECT

 private Q_SLOTS:

  void initTestCase() {
    const std::string values =
        R"({"depth": [[[[0.25, 0.5]], [[0.75, 0.5]]]], "feat": [[[[4.0, 8], [2, -6]]]],
        "ranks_depth": [0, 1, 2, 3], "ranks_feat": [0, 1, 0, 1], )";
    scratch().write("example.json",
                    values + R"("ranks_bev": [0, 0, 0, 2], "bev_feat_shape": [1, 1, 1, 3, 2]})");
    scratch().write("beyond.json",
                    values + R"("ranks_bev": [0, 0, 0, 3], "bev_feat_shape": [1, 1, 1, 3, 2]})");
    scratch().write("settings.yaml", "version: 1\nxbound: [-16, 16, 1]\nybound: -8,8,0.5\n");
    QCOMPARE(run("batchscope-cli sample street-faulty -o street.safetensors").exitCode, 0);
  }

  void theJsonExplainsACell() {
    const ProgramResult result = cli("bev example.json --cell 0,0,0,2 --json");
    QCOMPARE(result.exitCode, 0);
    const QJsonObject json = result.json();
    QCOMPARE(json["frustum"].toArray(), (QJsonArray{1, 2, 1, 2}));
    QCOMPARE(json["max_points_per_cell"].toInt(), 3);
    QCOMPARE(
        json["cell"]["contributors"][0].toObject(),
        (QJsonObject{
            {"point", 3}, {"camera", 0}, {"bin", 1}, {"row", 0}, {"col", 1}, {"weight", 0.5}}));
  }

  void aBlockingFindingWritesNothing() {
    const ProgramResult result = cli("bev beyond.json -o beyond.npz");
    QCOMPARE(result.exitCode, 1);
    QVERIFY2(result.out.contains("found 3, expected 0 to 2"), qPrintable(result.out));
    QVERIFY(!scratch().fileNames().contains("beyond.npz"));
  }

  void boundsComeFromFlagsThenSettingsThenTheDump() {
    const ProgramResult result =
        cli("bev street.safetensors --settings settings.yaml --ybound -4,4,0.5 --collapse-z -o "
            "out.npz --json");
    QCOMPARE(result.json()["grid"].toArray(), (QJsonArray{1, 1, 16, 32}));
    QCOMPARE(tensorIn(readFile(scratch().path("out.npz")), "output").typeText(),
             "float32 [1, 8, 16, 32]");
  }

  void checkNamesTheCause() {
    const ProgramResult result = cli("check street.safetensors --json");
    QCOMPARE(result.exitCode, 1);
    const QJsonObject json = result.json();
    QCOMPARE(json["findings"][0]["cause"].toString(), "bczxy");
    QCOMPARE(json["bev"]["channels"].toInt(), 8);
    QCOMPARE(cli("check street.safetensors --output-order bczxy").exitCode, 0);
  }
};

BATCHSCOPE_SUITE(BevCommandTest);

}  // namespace

}  // namespace batchscope::test

#include "bev_command_test.moc"
