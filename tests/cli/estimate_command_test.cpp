#include <QJsonArray>

#include "engine/profiling/loading/load.h"
#include "tests/cli/command_suite.h"
#include "tests/support/gemm_table.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

class EstimateCommandTest : public CommandSuite {
  Q_OBJECT

  QJsonObject resultOf(const QString& arguments) {
    return cli("estimate --json " + arguments).json()["results"].toArray().at(0).toObject();
  }

 private Q_SLOTS:

  void initTestCase() {
    scratch().write("gemm.csv", gemmCsv());
    scratch().write("heads.csv",
                    "op_name,num_heads,num_key_value_heads,isl,latency\n"
                    "a,8,8,1,0.008\na,16,16,1,0.016\na,16,8,1,0.001\na,32,8,1,0.003\n");
    scratch().write("tidy.csv", "gpu,x,fwd_ms,bwd_ms\nA,1,1,3\nA,3,3,9\nB,1,5,5\n");
    for (const char* version : {"1", "2"}) {
      scratch().write(std::string("system/gemm/vllm/") + version + "/gemm_perf.txt",
                      gemmCsv(version));
    }
    scratch().write("system/comm/nccl/2.2/nccl_perf.txt",
                    "op_name,message_size,latency\nr,2,1\nr,4,3\n");
  }

  void anEstimateNamesItsRowsAndTheirWeights() {
    const QJsonObject result = resultOf("gemm.csv --set gemm_dtype=fp8 --set m=80 --set N=12");
    QCOMPARE(result["source"].toString(), "INTERPOLATED");
    QCOMPARE(result["latency_us"].toDouble(), 60.0);
    QVERIFY(result["low_us"].toDouble() > 59.9 && result["high_us"].toDouble() < 60.1);
    QCOMPARE(result["rows"].toArray().size(), 4);
    QCOMPARE(result["rows"][0].toObject(),
             (QJsonObject{{"row", 28}, {"weight", 0.375}, {"latency_us", 32}}));
    QVERIFY(cli("estimate gemm.csv --where gemm_dtype=fp8 --where n=8 --set m=1,000")
                .out.contains("500 µs"));
  }

  void aMissSaysWhichAxisAndWhatCanBeAnswered() {
    const QJsonObject outside = resultOf("gemm.csv --set gemm_dtype=fp8 --set m=2000 --set n=12");
    QCOMPARE(outside["reason"].toString(), "out_of_range");
    QCOMPARE(outside["axis"].toString(), "m");
    QCOMPARE(outside["range"].toArray(), (QJsonArray{16, 1024}));
    QVERIFY(outside["latency_us"].isNull());
    QCOMPARE(outside["nearest"][0]["shape"].toObject(),
             (QJsonObject{{"gemm_dtype", "fp8"}, {"m", 1024}, {"n", 12}}));

    const QJsonObject corner = resultOf("gemm.csv --set gemm_dtype=fp8 --set m=900 --set n=40");
    QCOMPARE(corner["reason"].toString(), "unmeasured_region");
    QCOMPARE(corner["axis"].toString(), "n");
    QCOMPARE(corner["nearest"][0]["shape"]["n"].toInt(), 32);
    QCOMPARE(
        resultOf(
            "gemm.csv --where gemm_dtype=fp8 --set gemm_dtype=bf16 --set m=20 --set n=8")["key"]
            .toString(),
        "gemm_dtype");
  }

  void headsThatAreNotSharedFollowTheirAxis() {
    QCOMPARE(resultOf("heads.csv --set num_heads=12 --set num_key_value_heads=12")["latency_us"]
                 .toDouble(),
             12.0);
    const QJsonObject shared =
        resultOf("heads.csv --where num_key_value_heads=8 --set num_heads=24");
    QCOMPARE(shared["latency_us"].toDouble(), 2.0);
    QVERIFY(shared["low_us"].isNull());
  }

  void aFileIsAnsweredInOrderAndRanked() {
    scratch().write(
        "shapes.csv",
        "My shapes\nnote;M;n;gemm_dtype\na;16,0;8;bf16\nb;3000;8;bf16\nc;;8;bf16\nd;20,5;8;fp8\n"
        "e;2900;8;bf16\nf;16;8;int4\n");
    const QJsonObject report = cli("estimate gemm.csv --queries shapes.csv --json").json();
    QStringList outline;
    for (const auto& result : report["results"].toArray()) {
      outline << result.toObject()["reason"].toString(
          QString::number(result.toObject()["latency_us"].toDouble()));
    }
    QCOMPARE(outline.join(' '), "16 out_of_range missing_axis 10.25 out_of_range unknown_key");
    QCOMPARE(report["measure_next"][0].toObject(),
             (QJsonObject{{"shape", QJsonObject{{"gemm_dtype", "bf16"}, {"m", 3072}, {"n", 8}}},
                          {"query", 1},
                          {"queries", 2}}));
    QCOMPARE(report["measure_next"][1]["shape"]["gemm_dtype"].toString(), "int4");
    const QJsonObject filtered =
        cli("estimate gemm.csv --queries - --where gemm_dtype=fp8 --json <shapes.csv").json();
    QCOMPARE(filtered["measure_next"].toArray().size(), 1);
    QCOMPARE(filtered["measure_next"][0]["query"].toInt(), 3);
  }

  void aFolderGivesTheOneTableThatFits() {
    QCOMPARE(resultOf("system --set message_size=3")["table"].toString(),
             "comm/nccl/2.2/nccl_perf");
    const QString shape = "--set gemm_dtype=bf16 --set m=16 --set n=8 system ";
    for (const char* choice : {"--table vllm/2", "--where version=2", "--set version=2"}) {
      QCOMPARE(resultOf(shape + choice)["table"].toString(), "gemm/vllm/2/gemm_perf");
    }
    QCOMPARE(cli("check system --json").json()["profiling"].toObject()["tables"].toInt(), 3);
    scratch().write("system/gemm/vllm/3/gemm_perf.parquet", "PAR1");
    QCOMPARE(cli("check system --json").json().value("findings")[0]["rule"].toString(),
             "profiling.bad-table");
    QCOMPARE(cli("check system --table nccl").exitCode, 0);
  }

  void aTableAmongDumpsMakesNoFolderOfTables() {
    scratch().write("run/times.csv", gemmCsv());
    scratch().write("run/step_1.pt", contentOf(dataFile("batch.pt")));
    scratch().write("run/rank0.pt.trace.json", R"({"traceEvents": []})");
    QVERIFY(!profiling::isProfilingInput(scratch().path("run"), {}));
    const ProgramResult audit = cli("audit run -o report.jsonl");
    QVERIFY2(audit.out.contains("2 skipped") && !audit.out.contains("unreadable"),
             qPrintable(audit.out));
    QVERIFY(profiling::isProfilingInput(scratch().path("system"), {}));
  }

  void aDatabaseWarnsOfAMethodThatIsFarWorse() {
    QCOMPARE(cli("sample profiling -o db").exitCode, 0);
    scratch().write("attention.json",
                    R"({"queries": [{"op": "tensor_cast.attention.default", "seq_lens": [3000],
        "inputs": [{"shape": [512, 8, 128], "dtype": "bfloat16"}, {"shape": [64, 128, 8, 128], "dtype": "bfloat16"}]}]})");
    const ProgramResult result = cli("latency db --queries attention.json --json");
    const QJsonValue answer = result.json().value("results")[0];
    const double truth = 18 + 1.4e-6 * 8 * 3000 * 3000;
    QVERIFY(answer["low_us"].toDouble() < truth && truth < answer["high_us"].toDouble());
    QVERIFY(std::abs(answer["best_us"].toDouble() / truth - 1) < 0.02);
    QVERIFY(answer["latency_us"].toDouble() > 1.1 * truth);
    QVERIFY(answer["warning"].toString().contains("sqrt is off by") &&
            result.err.contains("--method auto"));
    QCOMPARE(cli("latency db --queries attention.json --method pchip").err, "");
  }

  void aQueryThatCannotBeMeantIsExitTwo() {
    scratch().write("no_n.csv", "m,gemm_dtype\n20,fp8\n");
    for (const auto& [arguments, cause] :
         {std::pair{"gemm.csv", "--set"},
          {"gemm.csv --set m=20 --set gemm_dtype=fp8", "axis n"},
          {"gemm.csv --queries no_n.csv", "no_n.csv: The query has no size for the axis n"},
          {"gemm.csv --set m=20 --set n=8", "gemm_dtype as one of: bf16, fp8"},
          {"gemm.csv --set m=big --set n=8", "axis m is \"big\""},
          {"gemm.csv --set m=20 --set n=8 --set dtype=fp8", "no axis or key dtype"},
          {"gemm.csv --set m", "COLUMN=VALUE"},
          {"tidy.csv --x x --set x=2 --set gpu=A", "--group"},
          {"tidy.csv --x x --group gpu --set x=2 --set gpu=A", "--table: bwd_ms, fwd_ms"},
          {"system --set gemm_dtype=bf16 --set m=16 --set n=8", "2 tables"},
          {"system --table moe --set m=1", "no table moe"}}) {
      const ProgramResult result = cli(QString("estimate ") + arguments);
      QVERIFY2(
          result.exitCode == 2 && result.out.isEmpty() && result.err.simplified().contains(cause),
          qPrintable(arguments + (": " + result.err)));
    }
  }
};

BATCHSCOPE_SUITE(EstimateCommandTest);

}  // namespace
}  // namespace batchscope::test

#include "estimate_command_test.moc"
