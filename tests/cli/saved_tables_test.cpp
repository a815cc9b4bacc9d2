#include <QJsonArray>

#include "tests/cli/command_suite.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

class SavedTablesTest : public CommandSuite {
  Q_OBJECT

 private Q_SLOTS:

  void planReadsLengthsAsPeopleSaveThem_data() {
    QTest::addColumn<QString>("text");
    const auto row = [](const char* name, const char* text) { QTest::newRow(name) << text; };
    row("bare", "1024\n2500\n120\n");
    row("bare, in thousands", "1,024\n2,500\n120\n");
    row("bare, with row numbers", "0,1024\n1,2500\n2,120\n");
    row("a column", "length\n1024\n2500\n120\n");
    row("a column in thousands", "length\r\n1,024\r\n2,500\r\n120\r\n");
    row("quoted thousands", "length\n\"1,024\"\n\"2,500\"\n120\n");
    row("floats", "n_tokens\n1024.0\n2500.0\n120.0\n");
    row("with an index", ",length\n0,1024\n1,2500\n2,120\n");
    row("a Series", ",0\n0,1024\n1,2500\n2,120\n");
    row("read back by pandas", "Unnamed: 0,size\n0,1024\n1,2500\n2,120\n");
    row("among other columns", "id,text,score,length\n7,\"a, b\",3,1024\n8,c,4,2500\n9,d,5,120\n");
    row("from a German spreadsheet", "name;length\na;1.024\nb;2.500\nc;120\nSumme;3.644\n");
    row("with a total", "name,length\na,1024\nb,2500\nc,120\nTotal,3644\n");
    row("spaces in thousands", "length\n1\u00a0024\n2\u00a0500\n120\n");
  }

  void planReadsLengthsAsPeopleSaveThem() {
    QFETCH(const QString, text);
    scratch().write("lengths.csv", text.toStdString());
    for (const char* input : {"lengths.csv", "- <lengths.csv"}) {
      const ProgramResult result = cli(QString("plan --capacity 4096 --json ") + input);
      QVERIFY2(result.json()["tokens"].toInt() == 3644, qPrintable(result.out + result.err));
      QCOMPARE(result.json()["sequences"].toInt(), 3);
    }
  }

  void planNamesItsDoubt() {
    for (const auto& [text, words] : {std::pair{"1,500\n2,500\n", "thousands"},
                                      {"1.000\n2.000\n120\n", "thousands"},
                                      {"length\n1.000\n2.000\n", "thousands or decimals"},
                                      {"length,count\n512,9\n64,2\n", "many sequences"},
                                      {"prompt_len,answer_len\n5,9\n6,2\n", "--map lengths=NAME"},
                                      {"length\n512\nn/a\n", "line 3"}}) {
      scratch().write("doubt.txt", text);
      VERIFY_EXIT(cli("plan doubt.txt --capacity 4096"), 2, words);
    }
    scratch().write("two.csv", "prompt_len,answer_len\n5,9\n6,2\n");
    QCOMPARE(
        cli("plan two.csv --capacity 16 --map lengths=answer_len --json").json()["tokens"].toInt(),
        11);
  }

  void aColumnsNameGivesItsUnit() {
    for (const auto& [column, microseconds] : {std::pair{"time_ms", 2e3},
                                               {"Time (ms)", 2e3},
                                               {"timeMs", 2e3},
                                               {"latency [ns]", 2e-3},
                                               {"seconds", 2e6},
                                               {"µs", 2.0},
                                               {"items", 2.0},
                                               {"time", 2.0}}) {
      scratch().write("unit.csv", fmt::format("m,{}\n1,2\n", column));
      QCOMPARE(timesOf(QString("unit.csv --x m --y '%1'").arg(column)), QJsonArray{microseconds});
    }
    scratch().write("unit.csv", "m,time_ms\n1,2\n");
    QCOMPARE(timesOf("unit.csv --x m --y time_ms --unit us"), QJsonArray{2});
  }

  void aRowOfTotalsIsNoPoint() {
    for (const char* text : {"name,m,t\na,1,5\nb,2,6\nTotal,3,11\n", "m,t\n1,5\n2,6\nTotal,11\n",
                             ",m,t\n0,1,5\n1,2,6\nsum,3,11\nmean,1.5,5.5\n"}) {
      scratch().write("total.csv", text);
      QCOMPARE(timesOf("total.csv --x m --y t"), (QJsonArray{5, 6}));
      VERIFY_EXIT(cli("check total.csv --x m --y t --fail-on warning"), 0, "of totals");
    }
    scratch().write("keys.csv", "op,m,t\nsum,1,5\ntotal,2,6\nmax,3,7\ntotal,4,8\n");
    QCOMPARE(timesOf("keys.csv --x m --y t"), (QJsonArray{5, 6, 7, 8}));
  }

  void pointsBetweenSemicolonsAreReadRightlyOrInDoubt() {
    scratch().write("proven.csv", "m;t\n512;1,5\n1.024;2.048\n");
    QCOMPARE(timesOf("proven.csv --x m --y t"), (QJsonArray{1.5, 2048}));
    scratch().write("decimal.csv", "m;t\n512;0.512\n1024;1.024\n");
    QCOMPARE(timesOf("decimal.csv --x m --y t"), (QJsonArray{0.512, 1.024}));
    scratch().write("open.csv", "m;t\n512;15\n1.024;30\n");
    VERIFY_EXIT(cli("curves open.csv --x m --y t"), 2, "1.024 at line 3");
  }

  void latencySaysThatItPassedOverABadRow() {
    scratch().write("db/op_mapping.yaml", "operator_mappings:\n  op:\n    kernel_type: Add\n");
    scratch().write(
        "db/Add.csv",
        "Input Shapes,Input Data Types,Average "
        "Duration(us)\n\"8,64\",DT_BF16,1\n\"16,64\",DT_BF16,oops\n\"32,64\",DT_BF16,4\n");
    scratch().write(
        "q.json",
        R"({"queries": [{"op": "op", "inputs": [{"shape": [16, 64], "dtype": "bfloat16"}]}]})");
    VERIFY_EXIT(cli("latency db --queries q.json"), 0, "1 bad row of Add");
    QCOMPARE(
        cli("latency db --queries q.json --json").json().value("results")[0]["bad_rows"].toInt(),
        1);
  }

 private:
  QJsonArray timesOf(const QString& arguments) const {
    const QJsonObject listing = cli("curves --json " + arguments).json();
    return listing["curves"][0]["y_us"].toArray();
  }
};

BATCHSCOPE_SUITE(SavedTablesTest);

}  // namespace
}  // namespace batchscope::test

#include "saved_tables_test.moc"
