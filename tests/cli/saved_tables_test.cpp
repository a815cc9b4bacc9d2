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
    row("three decimals", ",length\n0,1024.000\n1,2500.000\n2,120.000\n");
    row("three decimals after a comma", "id;length\n1;1024,000\n2;2500,000\n3;120,000\n");
    row("statistics below a total",
        "name,length\na,1024\nb,2500\nc,120\nTotal,3644\nAverage,1214.67\nMax,2500\n");
    row("margins", "name,length\na,1024\nb,2500\nc,120\nAll,3644\n");
    row("a German pivot table", "name;length\na;1.024\nb;2.500\nc;120\nGesamtergebnis;3.644\n");
    row("subtotals",
        "name,length\na,1024\nb,2500\nweb Total,3524\nc,120\ncode Total,120\nGrand Total,3644\n");
    row("a total without a label", "name,length\na,1024\nb,2500\nc,120\n,3644\n");
    row("names that are no totals", "name,length\nall,1024\nweb total,2500\noverall,120\n");
    row("no header", "a.txt,1024\nb.txt,2500\nc.txt,120\n");
    row("no header, with row numbers", "0\ta\t1024\n1\tb\t2500\n2\tc\t120\n");
    row("a text that looks like a header", "a.txt,1024\ntokens.txt,2500\nc.txt,120\n");
    row("an index that has lost rows", ",length\n3,1024\n8,2500\n9,120\n");
    row("below comments", "# From: a, b\n# Of: tokens, all\nid,length\n1,1024\n2,2500\n3,120\n");
    row("one column below a comment", "# Exported today\r\nlength\r\n1024\r\n2500\r\n120\r\n");
    row("a column named #", "#,length\n1,1024\n2,2500\n3,120\n");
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

  void planTakesNoOtherNumbersForLengths() {
    for (const auto& [text, words] :
         {std::pair{"id,length\n1,512.125\n2,300.375\n", "thousands or decimals"},
          {"id,length\n1,512.125\n2,300.5\n", "whole numbers"},
          {"length\n512.000\n0\n30.000\n", "thousands or decimals"},
          {",length\ncount,1000.0\nmean,512.0\nstd,20.0\n50%,400.0\nmax,900.0\n", "statistics"},
          {"Row Labels,Count of length\n512,10\n1024,3\nGrand Total,13\n", "many sequences"},
          {",count\n512,10\n1024,3\n", "many sequences"},
          {",length\n517,10\n1024,3\n", "many sequences"},
          {"seq_len,num_samples\n512,10\n1024,3\n", "many sequences"},
          {"length,0\n512,10\n1024,3\n", "many sequences"},
          {"length,proportion\n512,0.75\n1024,0.25\n", "many sequences"},
          {"id,length\n,tokens\n1,512\n", "units"},
          {"id,length\n", "no rows"}}) {
      scratch().write("other.csv", text);
      VERIFY_EXIT(cli("plan other.csv --capacity 4096"), 2, words);
    }
  }

  void aSumWithoutATellingLabelTakesManyTerms() {
    const auto tokensOf = [this](const char* text) {
      scratch().write("sums.csv", text);
      return cli("plan sums.csv --capacity 4096 --json").json().value("tokens").toInt();
    };
    QCOMPARE(tokensOf("name,length\na,100\nb,200\nc,300\n"), 600);
    QCOMPARE(tokensOf("length\n1\n1\n2\n4\n8\n16\n32\n64\n128\n"), 256);
    QCOMPARE(tokensOf("name,length\na,11\nb,12\nc,13\nd,14\ne,15\nf,16\ng,17\nh,18\nToplam,116\n"),
             116);
  }

  void aRateIsNoTime() {
    for (const QString column : {"tokens/s", "GB/s", "it/s", "samples_per_second", "tokens/ms"}) {
      scratch().write("rate.csv", fmt::format("m,{}\n1,2\n", column.toStdString()));
      VERIFY_EXIT(cli("curves rate.csv --x m --y " + column), 2, "has a rate");
      QCOMPARE(timesOf("rate.csv --unit us --x m --y " + column), QJsonArray{2});
    }
  }

  void quotedCommasPartThousands() {
    scratch().write("quoted.csv", "m,t\n512,900.5\n\"1,024\",\"1,800.5\"\n\"2,048\",\"3,600\"\n");
    QCOMPARE(timesOf("quoted.csv --x m --y t"), (QJsonArray{900.5, 1800.5, 3600}));
    scratch().write("either.csv", "m,t\n512,\"1,250\"\n1024,\"2,500\"\n");
    VERIFY_EXIT(cli("curves either.csv --x m --y t"), 2, "1,250 at line 2");
  }

  void aColumnsNameGivesItsUnit() {
    for (const auto& [column, microseconds] : {std::pair{"time_ms", 2e3},
                                               {"Time (ms)", 2e3},
                                               {"timeMs", 2e3},
                                               {"latency [ns]", 2e-3},
                                               {"seconds", 2e6},
                                               {"time_minutes", 120e6},
                                               {"Time (hours)", 7200e6},
                                               {"time_ms_last_hour", 2e3},
                                               {"time_ms_min", 2e3},
                                               {"µs", 2.0},
                                               {"p50ms", 2e3},
                                               {"耗时ms", 2e3},
                                               {"耗时（ms）", 2e3},
                                               {"耗时/毫秒", 2e3},
                                               {"time/s", 2e6},
                                               {"s/it", 2e6},
                                               {"ms_per_token", 2e3},
                                               {"accès", 2.0},
                                               {"items", 2.0},
                                               {"time", 2.0}}) {
      scratch().write("unit.csv", fmt::format("m,{}\n1,2\n", column));
      QCOMPARE(timesOf(QString("unit.csv --x m --y '%1'").arg(column)), QJsonArray{microseconds});
    }
    scratch().write("unit.csv", "m,time_ms\n1,2\n");
    QCOMPARE(timesOf("unit.csv --x m --y time_ms --unit us"), QJsonArray{2});
  }

  void aBareMinIsNoUnitButIsNoted() {
    scratch().write("min.csv", "m,time_min\n1,2\n");
    VERIFY_EXIT(cli("curves min.csv --x m"), 0, "time_min were taken for us");
    QCOMPARE(timesOf("min.csv --x m --unit min"), QJsonArray{120e6});
    scratch().write("min.csv", "m,t,unit\n1,2,min\n");
    QCOMPARE(timesOf("min.csv --x m --y t"), QJsonArray{120e6});
  }

  void aRowOrAColumnOfUnitsGivesTheUnit() {
    for (const char* text : {"m,t\n,ms\n1,2\n", "m,t,unit\n1,2,ms\n"}) {
      scratch().write("units.csv", text);
      QCOMPARE(timesOf("units.csv --x m --y t"), QJsonArray{2e3});
    }
    scratch().write("units.csv", "m,t,unit\n1,2,ms\n2,3,us\n");
    VERIFY_EXIT(cli("curves units.csv --x m --y t"), 2, "in ms and in us");
  }

  void aRowOfTotalsIsNoPoint() {
    for (const char* text : {"name,m,t\na,1,5\nb,2,6\nTotal,3,11\n", "m,t\n1,5\n2,6\nTotal,11\n",
                             ",m,t\n0,1,5\n1,2,6\nsum,3,11\nmean,1.5,5.5\n",
                             "op,m,t\na,1,5\na,2,6\nTotal,3,11\nAverage,1.5,5.5\n",
                             "op,m,t\na,1,5\na,2,6\nAll,3,11\n"}) {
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
    scratch().write("axis.csv", "m;t\n512;0.5\n1.024;1.5\n");
    VERIFY_EXIT(cli("curves axis.csv --x m --y t"), 2, "1.024 at line 3");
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
