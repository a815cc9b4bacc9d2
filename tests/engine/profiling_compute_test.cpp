#include "tests/engine/profiling_case.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

profiling::Profile computeKernel(const std::string& kernel, const std::vector<std::string>& rows) {
  return databaseOfOp("kernel_type: " + kernel, {{kernel, kernelCsv(rows)}});
}

profiling::Profile elementwiseKernel(const std::vector<std::string>& rows) {
  return databaseOfOp("kernel_type: Add, query_mode: elementwise",
                      {{"Add", kernelCsv(rows, {}, "Output")}});
}

profiling::Query queryForOutput(const Shape& shape, std::string_view dtype = "bfloat16") {
  return {.op = "op", .output = queryTensor(shape, dtype)};
}

class ProfilingComputeTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void aRowMatchesOrTwoAreInterpolated() {
    const auto gelu =
        computeKernel("Gelu", {"20,7 DT_BF16 30", "10,7 DT_BF16 10", "10,7 DT_BF16 99"});
    QCOMPARE(lookedUp(gelu, queryWith({{10, 7}})), "MEASURED 10 Gelu row 1 @1");
    QCOMPARE(lookedUp(gelu, queryWith({{1, 10, 7}}, "float16")), "MEASURED 10 Gelu row 1 @1");
    QCOMPARE(lookedUp(gelu, queryWith({{12, 7}})),
             "INTERPOLATED 14 Gelu linear 12 in [10, 20] @0.7");
    QCOMPARE(lookedUp(gelu, queryWith({{12, 7}}), "--method auto"),
             "INTERPOLATED 14 Gelu linear 12 in [10, 20] @0.7");
    QCOMPARE(lookedUp(gelu, queryWith({{15, 7}}), "--method nearest"),
             "INTERPOLATED 10 Gelu nearest 15 in [10, 20] @0.7");
    QCOMPARE(lookedUp(gelu, queryWith({{12, 7}}), "--exact true"), "MISS shape_mismatch");
    QCOMPARE(lookedUp(gelu, queryWith({{21, 7}})), "MISS out_of_range 21 [10, 20]");
    QCOMPARE(lookedUp(gelu, queryWith({{10, 9}})), "MISS shape_mismatch");
    QCOMPARE(lookedUp(gelu, queryWith({{10, 7}}, "float32")), "MISS shape_mismatch");
  }

  void anExactRowBeatsAnEarlierPaddedOne() {
    const auto gelu =
        computeKernel("Gelu", {"1,7 DT_BF16 1", "64,7 DT_BF16 64", "67,7 DT_BF16 67"});
    QCOMPARE(lookedUp(gelu, queryWith({{64, 7}})), "MEASURED 64 Gelu row 1 @1");
    QCOMPARE(lookedUp(gelu, queryWith({{16, 7}})), "MEASURED 1 Gelu row 0 padded @1");
    QCOMPARE(lookedUp(gelu, queryWith({{72, 7}})), "MEASURED 67 Gelu row 2 padded @1");
    QCOMPARE(lookedUp(gelu, queryWith({{8, 7}})), "INTERPOLATED 8 Gelu linear 8 in [1, 64] @0.7");
    QCOMPARE(lookedUp(gelu, queryWith({{16, 7}}), "--no-padding true"),
             "INTERPOLATED 16 Gelu linear 16 in [1, 64] @0.7");
  }

  void alternatesAreTriedInTheirOrder() {
    const auto database = databaseOfOp("kernel_type: A, alternate_kernel_types: [Gone, Lfs, B]",
                                       {{"A", kernelCsv({"3,7 DT_BF16 3", "6,7 DT_BF16 6"})},
                                        {"Lfs", std::string(lfsPointerFile)},
                                        {"B", kernelCsv({"5,7 DT_BF16 50", "9,7 DT_BF16 90"})}});
    QCOMPARE(lookedUp(database, queryWith({{5, 7}})), "MEASURED 50 B row 0 @1");
    QCOMPARE(lookedUp(database, queryWith({{4, 7}})), "INTERPOLATED 4 A linear 4 in [3, 6] @0.7");
    QCOMPARE(lookedUp(database, queryWith({{7, 7}})), "INTERPOLATED 70 B linear 7 in [5, 9] @0.7");
    QCOMPARE(lookedUp(database, queryWith({{10, 7}})), "MISS out_of_range 10 [3, 6]");
  }

  void nullsScalarsAndInputsPastTheCountAreLeftOut() {
    const auto database =
        databaseOfOp("kernel_type: K, tc_input_count: 2",
                     {{"K", kernelCsv({"5,7;;7;3 DT_BF16;INT8;DT_BF16;INT32 5"})}});
    profiling::Query query = queryWith({{5, 7}, {}, {7}});
    query.inputs.emplace(query.inputs.begin());
    query.inputs.emplace_back(queryTensor({9}, "float64"));
    QCOMPARE(lookedUp(database, query), "MEASURED 5 K row 0 @1");
  }

  void onlyAMatmulMayHaveItsWeightsTransposed() {
    const std::vector<std::string> rows{"2,7;9,7 DT_BF16;DT_BF16 2", "6,7;9,7 DT_BF16;DT_BF16 6"};
    const auto matmul = computeKernel("MatMulV3", rows);
    QCOMPARE(lookedUp(matmul, queryWith({{2, 7}, {7, 9}})), "MEASURED 2 MatMulV3 row 0 @1");
    QCOMPARE(lookedUp(matmul, queryWith({{3, 7}, {7, 9}})),
             "INTERPOLATED 3 MatMulV3 linear 3 in [2, 6] @0.7");
    QCOMPARE(lookedUp(matmul, queryWith({{7, 2}, {9, 7}})), "MISS shape_mismatch");
    QCOMPARE(lookedUp(computeKernel("K", rows), queryWith({{2, 7}, {7, 9}})),
             "MISS shape_mismatch");
  }

  void relaxedKernelsMixFloatsInAMatchAlone() {
    const auto pad = computeKernel("PadV3", {"2,7 FLOAT 2", "6,7 FLOAT 6"});
    QCOMPARE(lookedUp(pad, queryWith({{2, 7}})), "MEASURED 2 PadV3 row 0 @1");
    QCOMPARE(lookedUp(pad, queryWith({{3, 7}})), "MISS shape_mismatch");
  }

  void flatKernelsFoldABatch() {
    const std::vector<std::string> rows{"6,5 DT_BF16 1", "3,35 DT_BF16 2"};
    QCOMPARE(lookedUp(computeKernel("RmsNorm", rows), queryWith({{2, 3, 5}})),
             "MEASURED 1 RmsNorm row 0 @1");
    QCOMPARE(lookedUp(computeKernel("RmsNorm", rows), queryWith({{3, 7, 5}})),
             "MISS shape_mismatch");
    QCOMPARE(lookedUp(computeKernel("DynamicQuant", rows), queryWith({{1, 3, 7, 5}})),
             "MEASURED 2 DynamicQuant row 1 @1");
    QCOMPARE(lookedUp(computeKernel("K", rows), queryWith({{2, 3, 5}})), "MISS shape_mismatch");
  }

  void aResidualGrowsWithTheFirstInput() {
    const auto norm =
        computeKernel("AddRmsNorm", {"1,7;1,7 DT_BF16;DT_BF16 1", "9,7;9,7 DT_BF16;DT_BF16 9"});
    QCOMPARE(lookedUp(norm, queryWith({{1, 4, 7}, {1, 4, 7}})),
             "INTERPOLATED 4 AddRmsNorm linear 4 in [1, 9] @0.7");
  }

  void ropeTakesTheKeyFirstAndTokensBeforeHeads() {
    const auto rope = computeKernel(
        "ApplyRotaryPosEmb", {"1,3,2,7;1,3,5,7;1,3,1,7;1,3,1,7 DT_BF16;DT_BF16;FLOAT;FLOAT 4",
                              "1,3,2,7;1,3,5,7 DT_BF16;DT_BF16 2"});
    QCOMPARE(lookedUp(rope, queryWith({{1, 5, 3, 7}, {1, 2, 3, 7}, {1, 3, 7}, {1, 3, 7}, {9}})),
             "MEASURED 4 ApplyRotaryPosEmb row 0 @1");
    QCOMPARE(lookedUp(rope, queryWith({{1, 5, 3, 7}, {1, 2, 3, 7}, {1, 3, 7}})),
             "MEASURED 2 ApplyRotaryPosEmb row 1 @1");
  }

  void swiGluJoinsItsHalves() {
    const auto swiGlu = computeKernel("SwiGlu", {"2,14 DT_BF16 2", "6,14 DT_BF16 6"});
    QCOMPARE(lookedUp(swiGlu, queryWith({{1, 2, 7}, {2, 7}})), "MEASURED 2 SwiGlu row 0 @1");
    QCOMPARE(lookedUp(swiGlu, queryWith({{3, 7}, {3, 7}})),
             "INTERPOLATED 3 SwiGlu linear 3 in [2, 6] @0.7");
    QCOMPARE(lookedUp(swiGlu, queryWith({{2, 7}, {3, 7}})), "MISS shape_mismatch");
  }

  void theCacheWriteSplitsItsCaches() {
    const auto write = computeKernel("ReshapeAndCacheNdKernel",
                                     {"3,1,7;3,1,5;9,4,7;9,4,7;3 INT8;INT8;INT8;INT8;INT8 8"});
    QCOMPARE(lookedUp(write, queryWith({{3, 7}, {3, 5}, {2, 9, 4, 7}, {3}}, "int8")),
             "MEASURED 8 ReshapeAndCacheNdKernel row 0 @1");
    QCOMPARE(lookedUp(write, queryWith({{3, 7}, {3, 5}, {3, 9, 4, 7}, {3}}, "int8")),
             "MISS shape_mismatch");
  }

  void moeReadsTheRowsOfItsEpSize() {
    const std::string entry = "kernel_type: Moe, query_mode: moe_fused";
    const auto moe = databaseOfOp(
        entry, {{"Moe", kernelCsv({"2,7 DT_BF16 1 8", "2,7 DT_BF16 2 16", "6,7 DT_BF16 6 -"},
                                  "EP Size")}});
    profiling::Query query = queryWith({{2, 7}});
    QCOMPARE(lookedUp(moe, query), "MISS ep_size_not_configured");
    QCOMPARE(lookedUp(databaseOfOp(entry, {{"Moe", kernelCsv({"2,7 DT_BF16 1"})}}), query),
             "MEASURED 1 Moe row 0 @1");
    query.epSize = 16;
    QCOMPARE(lookedUp(moe, query), "MEASURED 2 Moe row 1 @1");
    query.epSize = 4;
    QCOMPARE(lookedUp(moe, query), "MISS out_of_range 2 [6, 6]");
  }

  void elementwisePrefersItsSizeAndThenItsDtype() {
    const auto add = elementwiseKernel({"15,7 FLOAT 1", "15,7 DT_BF16 2", "6,7 FLOAT 8",
                                        "6,7 DT_BF16 5", "32,7 INT8 10", "3,7 BOOL 1"});
    QCOMPARE(lookedUp(add, queryForOutput({2, 3, 7})), "MEASURED 5 Add row 3 @1");
    QCOMPARE(lookedUp(add, queryForOutput({32, 7})), "MEASURED 20 Add row 4 @0.9");
    QCOMPARE(lookedUp(add, queryForOutput({16, 7})), "MEASURED 2 Add row 1 padded @1");
    QCOMPARE(lookedUp(add, queryForOutput({16, 7}, "int64")), "MEASURED 2 Add row 0 padded @0.9");
    QCOMPARE(lookedUp(add, queryForOutput({3, 7}, "bool")), "MEASURED 1 Add row 5 @1");
    QCOMPARE(lookedUp(add, queryForOutput({3, 7})), "MISS out_of_range 3 [6, 15]");
  }

  void elementwiseScalesRowsOnlyToReachFarther() {
    const auto add = elementwiseKernel({"2,7 DT_BF16 2", "6,7 DT_BF16 6", "10,7 FLOAT 60"});
    QCOMPARE(lookedUp(add, queryForOutput({4, 7})), "INTERPOLATED 4 Add linear 4 in [2, 6] @0.7");
    QCOMPARE(lookedUp(add, queryForOutput({7, 7})), "INTERPOLATED 12 Add linear 7 in [6, 10] @0.6");
  }

  void elementwiseWithoutAnOutputIsCompute() {
    const auto add = databaseOfOp(
        "kernel_type: Add, query_mode: elementwise",
        {{"Add", kernelCsv({"2,7 DT_BF16 5 9 INT8"}, "Output Shapes,Output Data Types")}});
    profiling::Query query = queryWith({{2, 7}});
    QCOMPARE(lookedUp(add, query), "MEASURED 5 Add row 0 @1");
    query.output = queryTensor({});
    QCOMPARE(lookedUp(add, query), "MEASURED 5 Add row 0 @1");
  }
};

BATCHSCOPE_SUITE(ProfilingComputeTest);

}  // namespace
}  // namespace batchscope::test

#include "profiling_compute_test.moc"
