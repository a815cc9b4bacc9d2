#include <sys/stat.h>

#include <fmt/core.h>

#include "engine/profiling/loading/load.h"
#include "tests/engine/profiling_case.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

constexpr std::string_view tidyTimes = "gpu,batch,ms\nA,4,2\nB,1,3\nA,1,0.5\nA,4.0,2.1\n";

constexpr std::string_view vidurTimes =
    ",time_stats.attn_prefill.median,time_stats.attn_prefill.max,time_stats.attn_decode.median,"
    "heads,prefill_chunk_size,kv_cache_size\n"
    "0,0.5,9,,8,64,0\n1,0.75,8,0,8,128,0\n2,,,0.25,8,0,32\n";

profiling::Profile tableOfKernel(const std::string& kernel, const std::string& content) {
  return databaseOfOp("zero_cost: true", {{kernel, content}});
}

profiling::Profile profileAt(const std::string& path) {
  return profiling::loadProfile(path, {}, strictContext().progress);
}

/// The inputs of the first row of a table, as they were read.
std::string firstInputsOf(const std::string& content) {
  return operandsText(tableOfKernel("K", content).tables[0].kernelRows->all.at(0).inputs);
}

/// `pattern` that many times, with its number in the place of any {}.
std::string repeatedPattern(std::string_view pattern, int count) {
  std::string text;
  for (int number = 0; number < count; ++number) {
    text += fmt::format(fmt::runtime(pattern), number);
  }
  return text;
}

class ProfilingTablesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void aTidyTableIsReadByItsFlags() {
    QCOMPARE(curvesIn(flatProfile(tidyTimes, "--x batch --y ms")),
             "times (all rows) 1:1750 4:2050");
    QCOMPARE(curvesIn(flatProfile(tidyTimes, "--x batch --y MS --unit ms --group gpu")),
             "times (gpu=A) 1:500 4:2050; times (gpu=B) 1:3000");
    QCOMPARE(curvesIn(flatProfile(tidyTimes, "--x batch --y ms --unit ns --where gpu=B")),
             "times (all rows) 1:0.003");
    QCOMPARE(curvesIn(flatProfile("Times\n\nX;S\n1,5;0,25\n", "--x x --y s --unit s")),
             "times (all rows) 1.5:250000");
  }

  void aiconfiguratorHasItsAxisAndItsKeys() {
    const std::string gemm =
        "Unnamed: 0,op_name,n,m,latency,power\n0,gemm,8,1,0.5,70\n"
        "1,gemm,8,2,0.75,71\n2,gemm,9,1,1,72\n";
    QCOMPARE(curvesIn(flatProfile(gemm)),
             "times (op_name=gemm, n=8) 1:500 2:750; times (op_name=gemm, n=9) 1:1000");
    QCOMPARE(curvesIn(flatProfile(gemm, "--x n --where m=1")),
             "times (op_name=gemm, m=1) 8:500 9:1000");
    QCOMPARE(flatProfile("op_name,isl,step,latency\ngeneration_mla,1,7,1\n").tables[0].xName,
             "step");
    QCOMPARE(flatProfile("op_name,isl,step,latency\ncontext_mla,1,7,1\n").tables[0].xName, "isl");
    VERIFY_REFUSED(flatProfile("op_name,n,latency\ngemm,1,1\n"), "times.csv", "num_tokens", "--x");
  }

  void vidurHasATableForEachStage() {
    const QString decode = "attn_decode (heads=8, prefill_chunk_size=0) 32:250";
    QCOMPARE(curvesIn(flatProfile(vidurTimes)),
             decode + "; attn_prefill (heads=8, kv_cache_size=0) 64:500 128:750");
    QCOMPARE(curvesIn(flatProfile(vidurTimes, "--table attn_decode")), decode);
    QCOMPARE(faultsIn(flatProfile(vidurTimes)), "");
    QCOMPARE(faultsIn(flatProfile("time_stats.add.median,size\n1,1\n,many\n")),
             "E bad-row add [1]");
  }

  void aNameThatIsNotThereIsRefused() {
    VERIFY_REFUSED(flatProfile(tidyTimes, "--x size --y ms"), "size", "--x", "gpu, batch");
    VERIFY_REFUSED(flatProfile(tidyTimes, "--x batch --y ms --group cpu"), "cpu", "--group");
    VERIFY_REFUSED((requireColumnsOfConditions(flatProfile(vidurTimes, "--where gpu=A")), 0), "gpu",
                   "--where");
    VERIFY_REFUSED(flatProfile(vidurTimes, "--where heads"), "COLUMN=TEXT");
    VERIFY_REFUSED(flatProfile(vidurTimes, "--table mlp"), "mlp", "attn_decode");
    VERIFY_REFUSED((requireKnownLayout(flatProfile(tidyTimes)), 0), "times.csv", "--x", "--y");
  }

  void whatIsNoTableIsNamedForWhatItIs() {
    VERIFY_REFUSED(flatProfile("PAR1\x15\x04"), "times.csv", "cut off or damaged");
    VERIFY_REFUSED(flatProfile(zipFile({{"xl/workbook.xml", ""}})), "workbook", "CSV");
    VERIFY_REFUSED(flatProfile("\n"), "empty");
    VERIFY_REFUSED((requireNoFlatPointer(flatProfile(lfsPointerFile)), 0), "LFS", "git lfs pull");
    VERIFY_REFUSED(databaseWith(lfsPointerFile, {}), "op_mapping.yaml", "LFS");
    VERIFY_REFUSED(databaseWith("operator_mappings: [a", {}), "op_mapping.yaml", "YAML");
    VERIFY_REFUSED(databaseWith("operator_mappings: [a]", {}), "op_mapping.yaml", "no op mapping");
    const profiling::Profile oldMac =
        databaseWith("operator_mappings:\r  op:\r    zero_cost: true\r", {});
    QCOMPARE(oldMac.mapping.entries.size(), 1U);
    QVERIFY(tableOfKernel("K", "PAR1").tables[0].defectText.starts_with("is Parquet"));
  }

  void emptySlotsKeepTheDtypesAligned() {
    const std::string header = "Input Shapes,Input Data Types,Input Formats,Duration(us)\n";
    QCOMPARE(firstInputsOf(header + "\"\"\"8,64;;64\"\"\",FLOAT;INT8;INT32,,1"),
             "8,64 FLOAT; 64 INT32");
    QCOMPARE(firstInputsOf(header + "\"8, 64;;64\",FLOAT;INT8,,1"), "8,64 FLOAT; 64 INT8");
    QCOMPARE(firstInputsOf(header + "\";9,2,3,5,7\",INT8,ND;FRACTAL_NZ,1"), "9,14,15 INT8");
    QCOMPARE(firstInputsOf(header + "N/A,N/A,N/A,1"), "");
  }

  void theDurationIsTheFirstThatWasMeasured() {
    QCOMPARE(curvesIn(tableOfKernel("hcom_a",
                                    "Duration(us),Profiling Average Duration(us),Average "
                                    "Duration(us),message_bytes,num_devices\n"
                                    "3,2,1,10,2\n3,2,0,20.9,2\n3,,,3e1,2.0\n")),
             "hcom_a (devices=2) 10:1 20:2 30:3");
  }

  void eachKindHasItsOwnCurves() {
    const std::string residuals = kernelCsv({"1,2,7;2,7 INT8;INT8 1", "4,7;4,7 INT8;INT8 2"});
    QCOMPARE(curvesIn(tableOfKernel("Norm", residuals)),
             "Norm (input=x,7, others=same, dtypes=INT8;INT8, formats=ND;ND) 2:1 4:2");
    QCOMPARE(tableOfKernel("MatMul", residuals).tables[0].curves.size(), 2U);
    QCOMPARE(curvesIn(databaseOfOp(
                 "kernel_type: Add, query_mode: elementwise",
                 {{"Add", kernelCsv({"1,7 INT8 1", "1,3,7 INT8 2", "- - 3"}, {}, "Output")}})),
             "Add (output=x,7, dtype=INT8) 1:1 3:2");
    QCOMPARE(
        curvesIn(tableOfKernel("FusedInferAttentionScore",
                               kernelCsv({"5,32 INT8 1 9 100", "5,32 INT8 2 9 -1", "- - 3 9 200"},
                                         "avg_seq_len,Runtime avg_seq_len"))),
        "FusedInferAttentionScore (Q=5,32, dtype=INT8) 100:1");
  }

  void whereAndTableNarrowADatabase() {
    const ProfileFiles tables{{"A", kernelCsv({"1 INT8 1 8", "2 INT8 2 16"}, "EP Size")},
                              {"B", kernelCsv({"3 INT8 3"})}};
    const auto narrowed = databaseWith("{}", tables, "--where duration(us)=2");
    QCOMPARE(narrowed.summary().headline(), "2 tables · 1 curve · 1 point");
    QCOMPARE(narrowed.tables[0].curves[0].set.points[0].row, 1);
    QCOMPARE(curvesIn(databaseWith("{}", tables, "--table B")),
             "B (input=x, dtypes=INT8, formats=ND) 3:3");
    VERIFY_REFUSED(databaseWith("{}", tables, "--table C"), "--table", "A, B");
  }

  void aDatabaseFromASpreadsheetReadsTheSame() {
    const std::string header =
        "sep=;\r\nDevice 0;;\r\nINPUT SHAPES;input data types;duration(us)\r\n";
    QCOMPARE(curvesIn(tableOfKernel("K", header + "8,128;INT8;1,5\r\n;;\r\n16,128;INT8;2,125\r\n")),
             curvesIn(tableOfKernel("K", kernelCsv({"8,128 INT8 1.5", "16,128 INT8 2.125"}))));
    VERIFY_REFUSED(tableOfKernel("K", header + "8,64;INT8;2,125\r\n"), "K.csv", "duration(us)");
  }

  void communicationTablesComeFromTheirOwnFolder() {
    const Scratch scratch;
    const std::string header = "message_bytes,num_devices,Duration(us)\n";
    const std::string mapping =
        scratch.write("db/op_mapping.yaml", "communication_data_ref: ../net");
    scratch.write("db/hcom_a.csv", header + "1,2,1\n");
    scratch.write("db/._hcom_a.csv", "metadata");
    scratch.write("db/notes.txt", "text");
    QCOMPARE(curvesIn(profileAt(scratch.path("db"))), "hcom_a (devices=2) 1:1");

    scratch.write("net/hcom_a.csv", header + "1,2,5\n");
    scratch.write("net/Other.csv", kernelCsv({"1 INT8 1"}));
    QCOMPARE(curvesIn(profileAt(mapping)), "hcom_a (devices=2) 1:5");
    QCOMPARE(profileAt(mapping).tables.size(), 1U);
    VERIFY_REFUSED(profileAt(scratch.path("net")), "net", "op_mapping.yaml");
  }

  void checkTellsTablesFromDumps() {
    const Scratch scratch;
    const auto isTable = [&scratch](const char* name, std::string_view content,
                                    std::string_view flagWords = {}) {
      return profiling::isProfilingInput(scratch.write(name, content), flags(flagWords));
    };
    QVERIFY(isTable("a.TSV", tidyTimes));
    QVERIFY(isTable("a_perf.parquet", "PAR1"));
    QVERIFY(!isTable("a.parquet", "PAR1"));
    QVERIFY(isTable("a.txt", vidurTimes));
    QVERIFY(isTable("a.txt", lfsPointerFile));
    QVERIFY(isTable("a.txt", tidyTimes, "--x batch"));
    QVERIFY(!isTable("a.txt", tidyTimes));
    QVERIFY(!isTable("a.json", "{}"));
  }

  void aKeyThatRestatesALaterOneDoesNotTell() {
    const profiling::Profile profile =
        flatProfile("op_name,n,kernel,backend,m,latency\ng,1,a,x,1,1\ng,2,b,y,1,1\ng,3,a,x,1,1\n");
    const profiling::Table& table = profile.tables[0];
    QCOMPARE(table.shortLabelOf(table.curves[1]), "backend=y, n=2");
    QCOMPARE(table.sharedKeysText(), "op_name=g");
  }

  void thousandsOfKeysAreSortedOutAtOnce() {
    constexpr unsigned keyBits = 13;
    constexpr unsigned keys = 1U << keyBits;
    std::string text = "op_name,m,latency" + repeatedPattern(",k{}", keys);
    for (unsigned bit = 0; bit <= keyBits; ++bit) {
      text += "\ng,1,1";
      for (unsigned key = 0; key < keys; ++key) {
        text += (key >> bit & 1U) != 0 ? ",a" : ",b";
      }
    }
    QCOMPARE(flatProfile(text).tables[0].tellingKeys.size(), size_t{keys} - 1);
  }

  void aHeaderThatWouldMultiplyTheRowsIsRefused() {
    const auto withStages = [](int count) {
      return flatProfile("size" + repeatedPattern(",time_stats.s{}.median", count));
    };
    QCOMPARE(withStages(100).tables.size(), 100U);
    VERIFY_REFUSED(withStages(101), "times.csv", "more than 100 columns", "--y");
    VERIFY_REFUSED(flatProfile("op_name,m,latency," + std::string(1001, 'k')), "column name",
                   "1000 bytes");
  }

  void aliasesCannotMakeAMappingHuge() {
    const std::string longText = "a: &a " + std::string(100'000, 'x') + "\n";
    for (const std::string& uses :
         {"b: [" + repeatedPattern("*a,", 1000) + "]",
          "? *a\n: [" + repeatedPattern("[],", 1000) + "]",
          "operator_mappings:\n" + repeatedPattern("  op{}: {{kernel_type: *a}}\n", 1000)}) {
      VERIFY_REFUSED(databaseWith(longText + uses, {}), "op_mapping.yaml", "64 MiB");
    }
    const std::string lists = "a: &a [" + repeatedPattern("k{},", 50) + "]\nb: [*a, *a, *a]";
    VERIFY_REFUSED(databaseWith(lists, {}, "--max-names 100"), "--max-names");
    VERIFY_REFUSED(databaseWith("a: &a [*a]", {}), "levels deep");
  }

  void aPipeInADatabaseIsABadTable() {
    const Scratch scratch;
    scratch.write("db/op_mapping.yaml", "{}");
    QCOMPARE(mkfifo(scratch.path("db/K.csv").c_str(), 0600), 0);
    QCOMPARE(profileAt(scratch.path("db")).tables.at(0).defectText, "is a pipe, not a file");
  }
};

BATCHSCOPE_SUITE(ProfilingTablesTest);

}  // namespace
}  // namespace batchscope::test

#include "profiling_tables_test.moc"
