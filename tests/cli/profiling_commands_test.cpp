#include <QJsonArray>
#include <fmt/core.h>

#include "tests/cli/command_suite.h"
#include "tests/engine/profiling_case.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

constexpr std::string_view latencyMapping = R"(operator_mappings:
  gelu: {kernel_type: Gelu}
  view: {zero_cost: true}
  both: {composite: true, sub_kernels: [Gelu, hcom_a], tc_input_count: 1}
)";

constexpr std::string_view latencyQueries = R"({"queries": [
  {"op": "torch.ops.gelu", "inputs": [{"shape": [16, 7], "dtype": "int8"}, null]},
  {"op": "gelu", "inputs": [{"shape": [12, 7], "dtype": "int8"}]},
  {"op": "gelu", "inputs": [{"shape": [99, 7], "dtype": "int8"}]},
  {"op": "view"},
  {"op": "both", "rank_group": [0, 1],
   "inputs": [{"shape": [10, 7], "dtype": "int8"}, {"shape": [7], "dtype": "int8"}]}]})";

QJsonObject withoutMessage(const QJsonValue& result) {
  QJsonObject object = result.toObject();
  object.remove("message");
  return object;
}

/// Those of `words` that are not in `text`, whatever its spacing.
QStringList lackingFrom(const QString& text, QStringList words) {
  words.removeIf([&text](const QString& word) { return text.simplified().contains(word); });
  return words;
}

class ProfilingCommandsTest : public CommandSuite {
  Q_OBJECT

 private Q_SLOTS:

  void initTestCase() {
    scratch().write("db/op_mapping.yaml", latencyMapping);
    scratch().write("db/Gelu.csv", kernelCsv({"10,7 INT8 10", "20,7 INT8 30"}));
    scratch().write("db/hcom_a.csv", lfsPointerFile);
    scratch().write("queries.json", latencyQueries);
    scratch().write("gemm.csv", "op_name,m,latency\ngemm,3,0.009\ngemm,1,0.001\ngemm,2,0.004\n");
    scratch().write("tidy.csv", "batch,time\n1,5\n2,\n");
    scratch().write("commas.csv", "op_name;m;latency\ngemm;1;1,250\n");
    scratch().write("pointer.csv", lfsPointerFile);
    scratch().write("gemm_perf.parquet", "PAR1");
    scratch().write("cut.json", latencyQueries.substr(0, 40));
    scratch().write("half.json",
                    R"({"queries": [{"op": "gelu", "inputs": [{"shape": [1], "dtype": "f16"}]}]})");
  }

  void latencySaysWhereEachNumberIsFrom() {
    const ProgramResult result = cli("latency db --queries queries.json --json");
    QCOMPARE(result.exitCode, 0);
    const QJsonArray results = result.json()["results"].toArray();
    QCOMPARE(results.size(), 5);
    QCOMPARE(withoutMessage(results[0]), (QJsonObject{{"source", "MEASURED"},
                                                      {"latency_us", 10},
                                                      {"confidence", 1},
                                                      {"best_us", 10},
                                                      {"low_us", 10},
                                                      {"high_us", 10},
                                                      {"kernel", "Gelu"},
                                                      {"row", 0},
                                                      {"padded", true}}));
    QCOMPARE(withoutMessage(results[1]), (QJsonObject{{"source", "INTERPOLATED"},
                                                      {"latency_us", 14},
                                                      {"confidence", 0.7},
                                                      {"best_us", 14},
                                                      {"low_us", QJsonValue()},
                                                      {"high_us", QJsonValue()},
                                                      {"kernel", "Gelu"},
                                                      {"method", "linear"},
                                                      {"x", 12},
                                                      {"bracket", QJsonArray{10, 20}},
                                                      {"rows", QJsonArray{0, 1}}}));
    QCOMPARE(withoutMessage(results[2]), (QJsonObject{{"source", "MISS"},
                                                      {"latency_us", QJsonValue()},
                                                      {"confidence", 0},
                                                      {"reason", "out_of_range"},
                                                      {"x", 99},
                                                      {"range", QJsonArray{10, 20}}}));
    QVERIFY(results[3]["zero_cost"].toBool());
    QCOMPARE(results[4]["source"].toString(), "PARTIAL");
    QCOMPARE(results[4]["parts"][1]["kernel"].toString(), "hcom_a");
    QCOMPARE(results[4]["parts"][1]["reason"].toString(), "lfs_pointer");
  }

  void latencyTakesItsFlagsAndStandardInput() {
    const auto firstWith = [this](const QString& flagWords) {
      return cli("latency db --json --queries - <queries.json " + flagWords)
          .json()["results"]
          .toArray()[0]
          .toObject();
    };
    QCOMPARE(firstWith("--no-padding --method nearest")["latency_us"].toDouble(), 30);
    QCOMPARE(firstWith("--no-padding --exact")["reason"].toString(), "shape_mismatch");
  }

  void latencyExplainsItselfInText() {
    QCOMPARE(lackingFrom(cli("latency db --queries queries.json").out,
                         {"14 µs INTERPOLATED", "MISS out_of_range", "near: Gelu row 1", "LFS",
                          "2 measured, 1 interpolated, 1 partial, 1 missed"}),
             QStringList());
  }

  void curvesListsPointsAndReadsValuesOff() {
    const QJsonValue curve = cli("curves gemm.csv --at 2,2.5,4 --json").json().value("curves")[0];
    QCOMPARE(curve["table"].toString(), "gemm");
    QCOMPARE(curve["x"].toArray(), (QJsonArray{1, 2, 3}));
    QCOMPARE(curve["y_us"].toArray(), (QJsonArray{1, 4, 9}));
    QCOMPARE(curve["rows"].toArray(), (QJsonArray{1, 2, 0}));
    QCOMPARE(curve["at"][0].toObject(), (QJsonObject{{"x", 2},
                                                     {"source", "MEASURED"},
                                                     {"latency_us", 4},
                                                     {"best_us", 4},
                                                     {"low_us", 4},
                                                     {"high_us", 4}}));
    // The times are squares, which loglog finds exactly. So the table has no roughness.
    QJsonObject between = curve["at"][1].toObject();
    QCOMPARE(between.take("low_us").toDouble(), 6.5);
    QCOMPARE(between.take("high_us").toDouble(), 6.5);
    QCOMPARE(between, (QJsonObject{{"x", 2.5},
                                   {"source", "INTERPOLATED"},
                                   {"latency_us", 6.5},
                                   {"method", "linear"},
                                   {"best_us", 6.5}}));
    QCOMPARE(curve["at"][2]["reason"].toString(), "out_of_range");
    QCOMPARE(lackingFrom(cli("curves - --at 2.5,4 --method sqrt_y <gemm.csv").out,
                         {"1 curve", "~6.25 µs", "out of range", "sqrt_y"}),
             QStringList());
  }

  void accuracyGivesEveryMethodsErrors() {
    const QJsonValue gemm = cli("accuracy gemm.csv --json").json().value("kernels")[0];
    QCOMPARE(gemm["held_out"].toInt(), 1);
    QCOMPARE(gemm["default_method"].toString(), "auto");
    QCOMPARE(gemm["methods"].toObject().size(), 10);
    QCOMPARE(gemm["methods"]["linear"].toObject(),
             (QJsonObject{{"median", 0.25}, {"p90", 0.25}, {"mean", 0.25}}));
    QCOMPARE(lackingFrom(cli("accuracy gemm.csv").out,
                         {"1 of 3 points left out", "auto 25.0% 25.0% 25.0% default"}),
             QStringList());
  }

  void unusableTablesAreSkippedWithANote() {
    const ProgramResult result = cli("accuracy db --json");
    QCOMPARE(result.exitCode, 0);
    QCOMPARE(result.json()["kernels"].toArray().size(), 1);
    QVERIFY2(result.err.contains("1 unusable table"), qPrintable(result.err));
  }

  void checkFailsByTheWorstFinding() {
    const ProgramResult result = cli("check db --json");
    QCOMPARE(result.exitCode, 1);
    QCOMPARE(result.json().value("findings")[0]["rule"].toString(), "profiling.lfs-pointer");
    QCOMPARE(result.json().value("findings")[0]["tensor"].toString(), "hcom_a");
    QCOMPARE(cli("check db --ignore lfs-pointer").exitCode, 0);
    QCOMPARE(cli("check pointer.csv").exitCode, 1);
    QCOMPARE(cli("check tidy.csv --x batch --y time").exitCode, 0);
    const ProgramResult strict = cli("check tidy.csv --x batch --y time --fail-on warning");
    QCOMPARE(strict.exitCode, 1);
    QCOMPARE(lackingFrom(strict.out, {"profiling.unmeasured-row", "Row 1 (line 3)"}),
             QStringList());
  }

  void aNegativeLengthIsRefused() {
    for (const std::string key : {"seq_lens", "query_lens"}) {
      scratch().write("lengths.json",
                      fmt::format(R"({{"queries": [{{"op": "view", "{}": [9, -4]}}]}})", key));
      const ProgramResult result = cli("latency db --queries lengths.json");
      QCOMPARE(result.exitCode, 2);
      QCOMPARE(
          lackingFrom(result.err, {QString::fromStdString(key + " has the negative length -4")}),
          QStringList());
    }
  }

  void aShelfPassesOverNothingInSilence() {
    const std::string table = "op_name,m,latency\ngemm,1,1\n";
    scratch().write("shelf/gemm_perf.txt", table);
    scratch().write("shelf/1/2/3/4/5/6/7/8/9/gemm_perf.txt", table);
    QCOMPARE(run("ln -s nowhere shelf/newest").exitCode, 0);
    const ProgramResult partial = cli("check shelf");
    QCOMPARE(partial.exitCode, 0);
    QCOMPARE(
        lackingFrom(partial.out, {"skipped files and folders not judged", "8/9 (nested too deep)",
                                  "newest (a link that leads nowhere)"}),
        QStringList());
    QCOMPARE(run("ln -s nowhere shelf/moe_perf.txt && mkfifo shelf/pipe_perf.txt").exitCode, 0);
    const ProgramResult broken = cli("check shelf");
    QCOMPARE(broken.exitCode, 1);
    QCOMPARE(
        lackingFrom(broken.out, {"profiling.bad-table", "moe_perf is gone", "pipe_perf is a pipe"}),
        QStringList());
  }

  void badInputIsExitTwoAndNamesItsCause() {
    for (const auto& [arguments, cause] :
         {std::pair{"latency db", "--queries"},
          {"curves db --where gpu=A", "no column gpu"},
          {"latency . --queries queries.json", "op_mapping.yaml"},
          {"latency gemm.csv --queries queries.json", "use estimate"},
          {"latency db --queries cut.json", "cut.json"},
          {"latency db --queries half.json", "f16"},
          {"curves gemm.csv --method cubic", "--method"},
          {"curves gemm.csv --at soon", "--at"},
          {"curves db --table Relu", "Relu"},
          {"curves absent.csv", "absent.csv"},
          {"curves pointer.csv", "LFS"},
          {"accuracy commas.csv", "column latency"},
          {"check tidy.csv", "Name its sizes with --x"},
          {"check gemm_perf.parquet", "cut off or damaged"}}) {
      const ProgramResult result = cli(arguments);
      QVERIFY2(
          result.exitCode == 2 && result.out.isEmpty() && result.err.simplified().contains(cause),
          qPrintable(arguments + (": " + result.err)));
    }
  }

  void theSampleIsAFolderThatOverwritesNothing() {
    QCOMPARE(cli("sample profiling -o made/here").exitCode, 0);
    const ProgramResult checked = cli("check made/here --json");
    QCOMPARE(checked.exitCode, 0);
    QCOMPARE(checked.json().value("profiling")["tables"].toInt(), 6);

    for (const char* arguments : {"", "-o db", "-o gemm.csv"}) {
      QCOMPARE(cli(QString("sample profiling ") + arguments).exitCode, 2);
    }
    QCOMPARE(contentOf(scratch().path("db/op_mapping.yaml")), latencyMapping);
  }
};

BATCHSCOPE_SUITE(ProfilingCommandsTest);

}  // namespace
}  // namespace batchscope::test

#include "profiling_commands_test.moc"
