#include <QJsonArray>

#include "tests/cli/command_suite.h"
#include "tests/support/gemm_table.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

class DiffOfTablesTest : public CommandSuite {
  Q_OBJECT

  /// Compares two tables, whose rows begin with the op.
  ProgramResult diffOf(const std::string& first, const std::string& second,
                       const QString& flagWords = {}) {
    scratch().write("a.csv", "op_name," + first);
    scratch().write("b.csv", "op_name," + second);
    return cli("diff a.csv b.csv --json " + flagWords);
  }

 private Q_SLOTS:

  void initTestCase() {
    scratch().write("old/gemm/vllm/1/gemm_perf.txt", gemmCsv("1", 0.5));
    scratch().write("new/gemm/vllm/2/gemm_perf.txt", gemmCsv("2", 1.25));
    scratch().write("new/comm/nccl/2/nccl_perf.txt", "op_name,message_size,latency\nr,2,1\n");
  }

  void theWorstGroupDecidesWhateverKernelsServedIt() {
    const ProgramResult result = cli("diff old new --max-ratio 2 --json");
    QCOMPARE(result.exitCode, 1);
    QCOMPARE(result.json()["worst"].toObject(), (QJsonObject{{"table", "gemm/vllm/1/gemm_perf"},
                                                             {"column", "gemm_dtype"},
                                                             {"value", "fp8"},
                                                             {"ratio", 2.5},
                                                             {"rows", 26}}));
    QCOMPARE(result.json().value("tables")[0]["groups"][1]["ratio"].toDouble(), 1.0);
    QCOMPARE(result.json()["only_in_new"].toArray(), QJsonArray{"comm/nccl/2/nccl_perf"});
    for (const char* passing :
         {"old new", "old new --max-ratio 2.5", "new old --max-ratio 1",
          "old/gemm/vllm/1/gemm_perf.txt new --max-ratio 1 --where gemm_dtype=bf16"}) {
      QCOMPARE(cli(QString("diff ") + passing).exitCode, 0);
    }
    QVERIFY(cli("diff old new").out.contains("Worst: gemm_dtype=fp8 takes 2.50× the time"));
  }

  void whatHasNoCounterpartIsListedAndFailsNothing() {
    const ProgramResult result =
        diffOf("dtype,m,latency\ng,a,1,1\ng,a,2,1\n",
               "dtype,m,latency\ng,a,1.0,1\ng,b,1,9\ng,b,2,9\n", "--max-ratio 1");
    QCOMPARE(result.exitCode, 0);
    const QJsonValue table = result.json().value("tables")[0];
    QCOMPARE(table["only_in_old"]["shapes"].toArray(),
             (QJsonArray{QJsonObject{{"dtype", "a"}, {"m", 2}}}));
    QCOMPARE(table["only_in_new"]["groups"].toArray(),
             (QJsonArray{QJsonObject{{"column", "dtype"}, {"value", "b"}, {"rows", 2}}}));
  }

  void aColumnOfOneTableIsNarrowedByWhereOrToItsUnsetRows() {
    const std::string first = "m,latency\ng,1,1\n";
    const std::string second = "window,m,latency\ng,128,1,3\ng,0,1,2\n";
    QCOMPARE(diffOf(first, second).json().value("worst")["ratio"].toDouble(), 2.0);
    QCOMPARE(diffOf(first, second, "--where window=128").json().value("worst")["ratio"].toDouble(),
             3.0);
    QVERIFY(diffOf(first, second, "--where widow=0").err.contains("a column widow"));
    QVERIFY(diffOf(first, "window,m,latency\ng,128,1,3\ng,64,1,2\n")
                .err.simplified()
                .contains("several counterparts"));
  }

  void aKernelThatBothHaveIsComparedWithItself() {
    const ProgramResult result = diffOf("kernel_source,m,latency\ng,fast,1,1\ng,slow,1,5\n",
                                        "kernel_source,m,latency\ng,slow,1,5\ng,fast,1,1\n");
    QCOMPARE(result.json().value("worst")["ratio"].toDouble(), 1.0);
    QCOMPARE(result.json()["paired"].toInt(), 1);
  }

  void theKernelThatSlowedMostStandsForItsShape() {
    const ProgramResult result = diffOf(
        "kernel_source,m,latency\ng,a,1,1\ng,b,1,1\ng,c,1,1\n",
        "kernel_source,m,latency\ng,a,1,1\ng,b,1,10\ng,c,1,1\ng,d,1,50\n", "--max-ratio 1.2");
    QCOMPARE(result.exitCode, 1);
    QCOMPARE(result.json().value("worst")["ratio"].toDouble(), 10.0);
    QCOMPARE(result.json()["paired"].toInt(), 1);
    QCOMPARE(result.json().value("tables")[0]["differences"].toArray(),
             QJsonArray{"the kernel d, which only the second has for 1 paired shape (those rows "
                        "were not compared)"});
  }

  void keysPairByTheirTextBeforeTheirValue() {
    const std::string first = "lib,m,latency\ng,1.1,1,1\ng,1.10,1,1\ng,2,1,1\n";
    const ProgramResult result =
        diffOf(first, "lib,m,latency\ng,1.1,1,1\ng,1.10,1,10\ng,2.0,1,1\n", "--max-ratio 1.2");
    QCOMPARE(result.exitCode, 1);
    QCOMPARE(result.json()["paired"].toInt(), 3);
    QCOMPARE(result.json().value("worst")["value"].toString(), "1.10");
    QCOMPARE(result.json().value("worst")["ratio"].toDouble(), 10.0);
    const ProgramResult unsure = diffOf(first, "lib,m,latency\ng,1.100,1,1\ng,2,1,1\n");
    QCOMPARE(unsure.json()["paired"].toInt(), 1);
    QCOMPARE(unsure.json().value("tables")[0]["only_in_old"]["rows"].toInt(), 2);
  }

  void ifNothingPairsNothingPasses() {
    for (const char* second : {"dtype,m,latency\ng,b,1,1\n", "dtype,m,latency\ng,a,2,1\n",
                               "dtype,isl,latency\ng,a,1,1\n"}) {
      const ProgramResult result = diffOf("dtype,m,latency\ng,a,1,1\n", second);
      QVERIFY2(result.exitCode == 2 && result.err.simplified().contains("nothing was compared"),
               qPrintable(result.err));
    }
  }

  void aSlowSizeAndRowsWithoutTimesAreNamed() {
    const ProgramResult result =
        diffOf("m,latency\ng,1,1\ng,2,1\ng,4,1\ng,8,1\n", "m,latency\ng,1,1\ng,2,1\ng,4,3\ng,8,\n");
    QCOMPARE(result.json().value("tables")[0]["slowest_size"].toObject(),
             (QJsonObject{{"column", "m"}, {"value", "4"}, {"ratio", 3}, {"rows", 1}}));
    QCOMPARE(result.json().value("tables")[0]["only_in_new"]["unusable_rows"].toInt(), 1);
  }

  void aFileThatCannotBeReadIsNeverPassedOver() {
    scratch().write("whole/a_perf.txt", gemmCsv());
    scratch().write("whole/b_perf.txt", gemmCsv());
    scratch().write("cut/a_perf.txt", gemmCsv());
    scratch().write("cut/b_perf.parquet", "PAR1");
    const ProgramResult result = cli("diff whole cut --max-ratio 2");
    QVERIFY2(result.exitCode == 2 && result.err.contains("b_perf.parquet"), qPrintable(result.err));
  }

  void twoMatricesInCsvAreStillDumps() {
    scratch().write("x.csv", "1,2\n3,4\n");
    scratch().write("y.csv", "1,2\n3,5\n");
    QCOMPARE(cli("diff x.csv x.csv").exitCode, 0);
    QCOMPARE(cli("diff x.csv y.csv").exitCode, 1);
    QVERIFY(cli("diff x.csv x.csv --max-ratio 2").err.contains("are dumps"));
  }
};

BATCHSCOPE_SUITE(DiffOfTablesTest);

}  // namespace
}  // namespace batchscope::test

#include "diff_of_tables_test.moc"
