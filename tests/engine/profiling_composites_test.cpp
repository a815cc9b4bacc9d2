#include <fmt/ranges.h>

#include "tests/engine/profiling_case.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

/// The kernel list of each part of a built-in recipe, and what it is asked for.
QStringList partsOfRecipe(std::string_view name, profiling::Query query) {
  query.op = fmt::format("tensor_cast.{}.default", name);
  const profiling::Answer answer =
      answerTo(databaseOfOp("composite: true, sub_kernels: [Ignored]", {}, query.op), query);
  QStringList parts;
  for (const profiling::Answer& part : answer.parts) {
    const profiling::OpPart asked = part.asked.value_or(profiling::OpPart());
    parts << QString::fromStdString(
        fmt::format("{}: {}", fmt::join(asked.kernels, " or "), needText(asked.need)));
  }
  return parts.isEmpty() ? QStringList{answerText(answer)} : parts;
}

profiling::Query latentQuery(const Ints& queryLengths) {
  profiling::Query query = queryWith({{6, 4, 24}, {9, 9, 40}, {4, 16, 32}, {4, 32, 10}, {32, 104}});
  query.seqLens = {100, 201};
  query.queryLens = queryLengths;
  return query;
}

/// Each token sends 10 bytes.
profiling::Profile matmulThenReduce() {
  return databaseOfOp(
      "composite: true, sub_kernels: [hcom_allReduce_, Gone, MatMul]",
      {{"MatMul", kernelCsv({"2,7;7,5 INT8;INT8 2", "4,7;7,5 INT8;INT8 4", "9,7;7,5 INT8;INT8 9"})},
       {"hcom_allReduce_", "message_bytes,num_devices,Duration(us)\n20,2,200\n60,2,600\n"}});
}

profiling::Query reducedProduct(int64_t tokens) {
  profiling::Query query = queryWith({{tokens, 7}, {7, 5}}, "int8");
  query.rankGroup = {0, 1};
  return query;
}

class ProfilingCompositesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void aCompositeRanksByItsParts() {
    const auto database = matmulThenReduce();
    QCOMPARE(lookedUp(database, reducedProduct(2)), "MEASURED 202 @0.9");
    QCOMPARE(lookedUp(database, reducedProduct(4)), "INTERPOLATED 404 @0.5");
    QCOMPARE(lookedUp(database, reducedProduct(9)), "PARTIAL 9 @0.5");
    QCOMPARE(answerTo(database, reducedProduct(9)).miss, profiling::Miss::SubKernelMiss);
    QCOMPARE(lookedUp(database, reducedProduct(7)), "MISS sub_kernel_miss");
  }

  void theComputePartComesFirst() {
    const profiling::Answer answer = answerTo(matmulThenReduce(), reducedProduct(10));
    QCOMPARE(answer.parts.size(), 2U);
    QCOMPARE(answer.parts[0].kernel, "Gone");
    QCOMPARE(answerText(answer.parts[0]), "MISS out_of_range 10 [2, 9]");
    QCOMPARE(answerText(answer.parts[1]), "MISS out_of_range 100 [20, 60]");
  }

  void whatOnePartLacksMakesTheWholeInvalid() {
    QCOMPARE(lookedUp(matmulThenReduce(), queryWith({{2, 7}, {7, 5}}, "int8")),
             "MISS invalid_query");
    profiling::Query query = reducedProduct(2);
    query.inputs.pop_back();
    QCOMPARE(lookedUp(matmulThenReduce(), query), "MISS invalid_query");
  }

  void mlapoIsTwoProjectionsAndACacheWrite() {
    const profiling::Query query = queryWith({{6, 70}, {15, 70}, {30, 15}, {5, 70}});
    QCOMPARE(partsOfRecipe("mlapo", query), (QStringList{"MatMulV2: 6,70 DT_BF16; 20,70 DT_BF16",
                                                         "MatMulV2: 6,15 DT_BF16; 30,15 DT_BF16",
                                                         "KvRmsNormRopeCache: 6,1,1,5 DT_BF16"}));
    QCOMPARE(partsOfRecipe("mlapo_quant", query),
             (QStringList{"QuantBatchMatmulV3: 6,70 INT8; 20,70 INT8",
                          "QuantBatchMatmulV3: 6,15 INT8; 30,15 INT8",
                          "KvRmsNormRopeCache: 6,1,1,5 DT_BF16"}));
    QCOMPARE(partsOfRecipe("mlapo", queryWith({{6, 70}, {15, 70}, {30, 15}})),
             QStringList{"MISS invalid_query"});
  }

  void aRecipeCutsRowsToItsOwnInputs() {
    profiling::Query query = queryWith({{6, 70}, {15, 70}, {30, 15}, {5, 70}});
    query.op = "tensor_cast.mlapo.default";
    const std::string dtypes = " DT_BF16;DT_BF16;FLOAT ";
    ProfileFiles tables{
        {"MatMulV2", kernelCsv({"6,70;20,70;20" + dtypes + "1", "6,15;30,15;30" + dtypes + "2"})}};
    QCOMPARE(lookedUp(databaseOfOp("composite: true", tables, query.op), query), "PARTIAL 3 @0.67");
    tables["KvRmsNormRopeCache"] = kernelCsv({"6,1,1,5;5;6" + dtypes + "4"});
    QCOMPARE(lookedUp(databaseOfOp("composite: true", tables, query.op), query), "MEASURED 7 @0.8");
  }

  void latentAttentionDecodes() {
    QStringList expected{
        "BatchMatMulV2 or BatchMatMulNd: 4,6,16 DT_BF16; 4,16,32 DT_BF16",
        "FusedInferAttentionScore: Q 2,4,32 DT_BF16, length 150, sparse mode 0, 1 KV head",
        "TransposeBatchMatMul: 4,6,32 DT_BF16; 4,32,10 DT_BF16"};
    profiling::Query query = latentQuery({1, 1});
    query.inputs[4].reset();
    QCOMPARE(partsOfRecipe("multihead_latent_attention", query), expected);
    expected[0] = "QuantBatchMatmulV3: 4,6,16 DT_BF16; 4,16,32 DT_BF16";
    QCOMPARE(partsOfRecipe("multihead_latent_attention_quant", latentQuery({})), expected);
  }

  void latentAttentionPrefills() {
    profiling::Query query = latentQuery({1, 5});
    query.inputs[2].reset();
    query.inputs[3].reset();
    QCOMPARE(partsOfRecipe("multihead_latent_attention", query),
             (QStringList{"MatMulV2: 6,32 DT_BF16; 32,104 DT_BF16",
                          "FusedInferAttentionScore: Q 6,4,16 DT_BF16, length 150, sparse mode 3, "
                          "4 KV heads"}));
    query.seqLens.clear();
    QCOMPARE(partsOfRecipe("multihead_latent_attention", query), QStringList{"MISS invalid_query"});
  }
};

BATCHSCOPE_SUITE(ProfilingCompositesTest);

}  // namespace
}  // namespace batchscope::test

#include "profiling_composites_test.moc"
