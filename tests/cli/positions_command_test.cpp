#include <QJsonArray>

#include "tests/cli/command_suite.h"
#include "tests/support/prompts.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

class PositionsCommandTest : public CommandSuite {
  Q_OBJECT

 private Q_SLOTS:

  void initTestCase() {
    scratch().write("video.json",
                    promptJson("aSVVVVVVVVEb",
                               R"("video_grid_thw": [[4, 2, 4]], "second_per_grid_ts": [1.5])"));
    scratch().write("compact.json", promptJson("aSEb", R"("image_grid_thw": [[1, 4, 4]])"));
    scratch().write("foreign.json", promptJson("ab", R"("image_grid_thw": [[1, 4, 4]])"));
    scratch().write("lengths.json", R"({"lengths": [3, 8]})");
    scratch().write("steps.json",
                    fmt::format(R"({{"steps": [{}, {}]}})", promptJson("ab"), promptJson("abc")));
    scratch().write("config.json", R"({"model_type": "llava"})");
  }

  void theJsonDescribesTheResult() {
    const ProgramResult result = cli("positions video.json --json");
    QCOMPARE(result.exitCode, 0);
    const QJsonObject json = result.json();
    QCOMPARE(json["model"].toString(), "qwen2.5-vl");
    QCOMPARE(json["variant"].toString(), "hf-4.51");
    QCOMPARE(json["merge_size"].toInt(), 2);
    QCOMPARE(json["mrope_section"].toArray(), (QJsonArray{16, 24, 24}));
    QCOMPARE(json["frequency_axes"].toString().size(), 64);
    QCOMPARE(json["deltas"].toArray(), QJsonArray{2});
    QCOMPARE(json["same_as"].toArray(), (QJsonArray{"hf-4.51", "hf-5.27", "vllm"}));
    QCOMPARE(json["findings"], QJsonValue(QJsonArray()));
    QCOMPARE(json["segments"].toArray().size(), 3);
    QCOMPARE(json["segments"][1]["last"].toArray(), (QJsonArray{11, 2, 3}));
  }

  void theTextShowsSegmentsAndWarnings() {
    const ProgramResult result = cli("positions - --variant hf-5.17 < video.json");
    QCOMPARE(result.exitCode, 0);
    for (const char* words : {"qwen2.5-vl (guessed)", "hf-5.17", "(8, 2, 3)", "text-overlap"}) {
      QVERIFY2(result.out.contains(words), qPrintable(result.out));
    }
  }

  void theOutputHoldsIdsAndDeltas() {
    QCOMPARE(cli("positions video.json --text-row -o ids.npz").exitCode, 0);
    const Dump written = readFile(scratch().path("ids.npz"));
    QCOMPARE(outlineOf(written),
             "position_ids: int64 [4, 1, 12]; mrope_position_deltas: int64 [1, 1]");
    QCOMPARE(intsOf(tensorIn(written, "position_ids").at(1)),
             (Ints{0, 1, 2, 2, 5, 5, 8, 8, 11, 11, 12, 13}));

    QCOMPARE(cli("positions compact.json --variant tgi -o tgi.npz").exitCode, 0);
    QCOMPARE(
        outlineOf(readFile(scratch().path("tgi.npz"))),
        "position_ids: int32 [8, 3]; mrope_position_deltas: int64 [1, 1]; input_ids: int64 [1, 8]");
  }

  void anErrorPrintsFindingsAndWritesNothing() {
    const QStringList before = scratch().fileNames();
    const ProgramResult text = cli("positions compact.json -o none.npz");
    QCOMPARE(text.exitCode, 1);
    QVERIFY(text.out.contains("empty-span") && text.out.contains("--expand"));

    const ProgramResult result = cli("positions compact.json -o none.npz --json");
    QCOMPARE(result.exitCode, 1);
    const QJsonObject json = result.json();
    QCOMPARE(json["findings"][0]["rule"].toString(), "positions.empty-span");
    QCOMPARE(scratch().fileNames(), before);
    QCOMPARE(cli("positions compact.json --expand").exitCode, 0);
  }

  void badUsageNamesItsCauseAndWritesNothing() {
    const QStringList before = scratch().fileNames();
    for (const auto& [arguments, word] :
         {std::pair{"video.json --model llava", "llava"},
          {"video.json --variant hf-9", "hf-9"},
          {"video.json --variant omni", "omni"},
          {"video.json --config config.json", "llava"},
          {"video.json --config missing.json", "missing.json"},
          {"video.json --config config.json --model qwen2-vl", "--config"},
          {"video.json --merge-size 0", "--merge-size"},
          {"compact.json --variant tgi --text-row", "--text-row"},
          {"foreign.json", "--model"},
          {"lengths.json", "input_ids"},
          {"steps.json", "--batch"}}) {
      const ProgramResult result = cli(QString("positions -o none.npz ") + arguments);
      QVERIFY2(result.exitCode == 2 && result.err.contains(word),
               qPrintable(arguments + result.err));
    }
    QCOMPARE(scratch().fileNames(), before);
    QCOMPARE(cli("positions steps.json --batch steps.1").exitCode, 0);
  }

  void anUnsupportedModelStopsNoCheck() {
    scratch().write("canvas.json", R"({"model_type": "minicpmv4_7"})");
    const ProgramResult result = cli("check video.json --config canvas.json");
    QCOMPARE(result.exitCode, 0);
    QVERIFY2(result.out.contains("minicpmv4_7"), qPrintable(result.out));
    QCOMPARE(cli("audit video.json --config canvas.json -o canvas.jsonl").exitCode, 0);
    QCOMPARE(cli("positions video.json --config canvas.json").exitCode, 2);
  }

  void checkNamesTheModelAndTheMatches() {
    scratch().write("dumped.json",
                    promptJson("ab", R"("position_ids": [[[0, 1]], [[0, 1]], [[0, 1]]])"));
    QCOMPARE(
        cli("check dumped.json --model qwen3-omni --json").json().value("positions").toObject(),
        (QJsonObject{{"model", "qwen3-omni"}, {"matches", QJsonArray{"omni"}}}));
    QCOMPARE(cli("check video.json --json").json().value("positions").toObject(),
             (QJsonObject{{"model", "qwen2.5-vl"}}));
    QCOMPARE(cli("check video.json --text-row").exitCode, 2);
  }
};

BATCHSCOPE_SUITE(PositionsCommandTest);

}  // namespace
}  // namespace batchscope::test

#include "positions_command_test.moc"
