#include "engine/profiling/loading/load.h"
#include "engine/samples/profiling_samples.h"
#include "tests/engine/profiling_case.h"
#include "tests/support/one_call.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

/// `rows` are pairs of x and microseconds, as in "1,10 2,20".
QString faultsOfCurve(std::string rows) {
  std::ranges::replace(rows, ' ', '\n');
  return faultsIn(flatProfile("x,y\n" + rows, "--x x --y y"));
}

QString faultsOfTable(const std::string& kernel, std::string_view content) {
  return faultsIn(databaseWith("{}", {{kernel, std::string(content)}}));
}

/// The database has the one table K.
QString faultsOfEntries(std::string_view entries, std::string_view flagWords = {}) {
  return faultsIn(databaseWith(fmt::format("operator_mappings: {{{}}}", entries),
                               {{"K", kernelCsv({})}}, flagWords));
}

class ProfilingCheckTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void lfsPointer() {
    QCOMPARE(faultsOfTable("K", lfsPointerFile), "E lfs-pointer K");
    QCOMPARE(faultsIn(flatProfile(lfsPointerFile)), "E lfs-pointer times");
    QCOMPARE(faultsOfTable("K", "version 2\n" + kernelCsv({"1 INT8 1"})), "");
  }

  void badTable() {
    for (const char* content :
         {"", "\xff\x01", "Input Shapes,Input Data Types,Time\n", "Input Shapes,Duration(us)\n"}) {
      QCOMPARE(faultsOfTable("K", content), "E bad-table K");
    }
    QCOMPARE(faultsOfTable("K", kernelCsv({})), "");
    QCOMPARE(faultsOfEntries("a: {kernel_type: K, query_mode: elementwise}"), "E bad-table K");
  }

  void rawTable() {
    QCOMPARE(faultsOfTable("hcom_a", kernelCsv({}, "message_bytes")), "W raw-table hcom_a");
    QCOMPARE(faultsOfTable("hcom_a", kernelCsv({}, "message_bytes,num_devices")), "");
    QCOMPARE(faultsOfEntries("a: {kernel_type: K, query_mode: attention_special}"),
             "W raw-table K");
    QCOMPARE(faultsOfEntries("a: {kernel_type: K, category: communication}"), "W raw-table K");
  }

  void badRow() {
    const auto faultsWith = [](const std::string& row) {
      return faultsOfTable("K", kernelCsv({"1,7 INT8 1 ND 8", row}, "Input Formats,EP Size"));
    };
    for (const char* row :
         {"2,7 INT8 1 ND", "2,7 INT8 1 ND 8 8", "2,x INT8 1 ND 8", "2,-7 INT8 1 ND 8",
          "2,,7 INT8 1 ND 8", "2,7 INT8 -1 ND 8", "2,7 INT8 nan ND 8", "2,7 INT8 1 ND all",
          "2,7,7 INT8 1 FRACTAL_NZ 8"}) {
      QCOMPARE(faultsWith(row), "E bad-row K [1]");
    }
    QCOMPARE(faultsWith("2,7,7,7 INT8 1e0 FRACTAL_NZ -"), "");
    QCOMPARE(faultsOfTable("hcom_a",
                           "message_bytes,num_devices,Duration(us)\n0,2,1\n1,,1\n,2,1\n-1,2,1\n"),
             "E bad-row hcom_a x3 [1, 2, 3]");
    QCOMPARE(faultsOfCurve("0,1 -1,1 ,1 2,inf 3,-1 4"), "E bad-row times x5 [1, 2, 3, 4, 5]");
  }

  void unmeasuredRow() {
    QCOMPARE(faultsOfTable("K", kernelCsv({"1 INT8 1", "2 INT8 0.0", "3 INT8 -"})),
             "W unmeasured-row K x2 [1, 2]");
    QCOMPARE(faultsOfCurve("1,100 , 2,0 3, 4,100"), "W unmeasured-row times x2 [1, 2]");
    QCOMPARE(faultsOfCurve("1,0.001"), "");
  }

  void aRowThatSeveralTablesShareNeedsOneTime() {
    QCOMPARE(faultsIn(flatProfile("m,a_ms,b_ms\n1,1,\n2,0,0\n3,,\n4,0,2\n", "--x m")),
             "W unmeasured-row a_ms x2 [1, 2]; W unmeasured-row b_ms x2 [1, 2]");
    QCOMPARE(faultsIn(flatProfile("time_stats.add.median,size\n1,1\n,2\n")), "");
  }

  void whatAnswersNoQueryAndBreaksNoRuleIsNotVouchedFor() {
    const std::string sound = kernelCsv({"1 INT8 1", "2 INT8 2", "3 INT8 3"});
    const auto missedWith = [&sound](const std::string& kernel, const std::string& content) {
      const auto profile = databaseOfOp("kernel_type: K, alternate_kernel_types: [L]",
                                        {{"K", sound}, {kernel, content}});
      return QString::fromStdString(checkProfile(strictContext(), profile, {}).coverage().missed);
    };
    QCOMPARE(missedWith("L", kernelCsv({})), "empty tables");
    QCOMPARE(missedWith("Unmapped", kernelCsv({})), "");
    for (const auto& [row, missed] : {std::pair{"5,32 INT8 1 -", "rows without inputs or a length"},
                                      {"5,32 INT8 1 -1", "rows without inputs or a length"},
                                      {"5,32 INT8 1 0", ""}}) {
      QCOMPARE(missedWith("FusedInferAttentionScore", kernelCsv({row}, "avg_seq_len")), missed);
    }
  }

  void duplicateConflict() {
    QCOMPARE(faultsOfCurve("1,100 1,121 1,110 1,83"), "W duplicate-conflict times x2 [1, 3]");
    QCOMPARE(faultsOfCurve("1,100 1,120"), "");
    QCOMPARE(faultsOfCurve("1,1 1,3"), "");
  }

  void outlier() {
    QCOMPARE(faultsOfCurve("3,110 1,100 2,221"), "W outlier times [2]");
    QCOMPARE(faultsOfCurve("1,100 2,49 3,110"), "W outlier times [1]");
    QCOMPARE(faultsOfCurve("1,100 2,220 3,150"), "");
    QCOMPARE(faultsOfCurve("1,1 2,11 3,1"), "");
  }

  void nonMonotone() {
    QCOMPARE(faultsOfCurve("1,151 2,100"), "W non-monotone times [1]");
    QCOMPARE(faultsOfCurve("1,151 2,900 3,100"), "W outlier times [1]; W non-monotone times [2]");
    QCOMPARE(faultsOfCurve("1,150 2,100"), "");
    QCOMPARE(faultsOfCurve("1,11 2,1"), "");
  }

  void wideGap() {
    QCOMPARE(faultsOfCurve("1,10 9,21"), "I wide-gap times [1]");
    for (const char* rows : {"1,10 8,21", "1,10 9,20", "0,10 9,21"}) {
      QCOMPARE(faultsOfCurve(rows), "");
    }
  }

  void badMappingAndUnsupportedMode() {
    QCOMPARE(faultsOfEntries("a: {}, b: {composite: true}, c: {query_mode: later}, d: null"),
             "E bad-mapping a; E bad-mapping b; E bad-mapping d; I unsupported-mode c");
    QCOMPARE(faultsOfEntries("a: {zero_cost: true}, b: {composite: true, sub_kernels: [K]}, "
                             "c: {kernel_type: K, query_mode: moe_fused}"),
             "");
    QCOMPARE(faultsOfEntries("a: {}", "--table K"), "");
  }

  void missingTable() {
    QCOMPARE(
        faultsOfEntries("a: {kernel_type: A}, b: {composite: true, sub_kernels: [hcom_a, A, B]}"),
        "W missing-table A x2; W missing-table hcom_a");
    QCOMPARE(faultsOfEntries("a: {kernel_type: A, alternate_kernel_types: [K]}, "
                             "b: {kernel_type: B, zero_cost: true}, "
                             "tensor_cast.mlapo.default: {composite: true, sub_kernels: [C]}"),
             "");
  }

  void aFindingNamesItsLowestRowAndThatRowsLine() {
    const auto profile = flatProfile("Title\nx,y\n9,x\n\n1,fast\n", "--x x --y y");
    const Finding finding = checkProfile(strictContext(), profile, {}).findings().at(0);
    QCOMPARE(finding.row.value_or(-1), 0);
    QVERIFY2(finding.message.starts_with("Row 0 (line 3) cannot be read: its y is \"x\""),
             finding.message.c_str());
  }

  void rulesThatHadTooFewPointsAreNotChecked() {
    const auto uncheckedIn = [](std::string_view content) {
      return checkProfile(strictContext(), flatProfile(content, "--x x --y y"), {})
          .batches.front()
          .unchecked.size();
    };
    QCOMPARE(uncheckedIn("x,y\n1,1\n"), 3U);
    QCOMPARE(uncheckedIn("x,y\n1,1\n2,2\n"), 1U);
    QCOMPARE(uncheckedIn("x,y\n1,1\n2,2\n3,3\n"), 0U);
  }

  void theSampleHasItsPlantedFaultsAlone() {
    QCOMPARE(faultsIn(profiling::loadDatabase("sample", samples::syntheticDatabase(), {},
                                              strictContext().progress)),
             "W duplicate-conflict MatMulV2 [84]; W outlier MatMulV2 [36]; "
             "I wide-gap DispatchFFNCombine x2 [4, 9]");
  }
};

BATCHSCOPE_SUITE(ProfilingCheckTest);

}  // namespace
}  // namespace batchscope::test

#include "profiling_check_test.moc"
