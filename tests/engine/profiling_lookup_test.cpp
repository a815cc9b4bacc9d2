#include "engine/profiling/queries/lookup.h"
#include "engine/profiling/queries/nearest.h"
#include "tests/engine/profiling_case.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

constexpr std::string_view attentionEntry = "kernel_type: Att, query_mode: attention_special";

/// After its time, a row has its length, sparse mode, KV heads and layout.
profiling::Profile attentionKernel(const std::vector<std::string>& rows) {
  return databaseOfOp(attentionEntry,
                      {{"Att", kernelCsv(rows,
                                         "Runtime avg_seq_len,Runtime sparse_mode,Runtime "
                                         "num_key_value_heads,Runtime input_layout")}});
}

/// Its key has 2 heads of size 8.
profiling::Query attentionQuery(const Shape& q, const Ints& lengths) {
  profiling::Query query = queryWith({q, {100, 2, 8}});
  query.seqLens = lengths;
  return query;
}

profiling::Profile collectiveKernel(std::string_view op = "op") {
  return databaseOfOp("kernel_type: Ring, category: communication",
                      {{"Ring",
                        "message_bytes,num_devices,topology_tier,Duration(us)\n"
                        "100,2,0,1\n100,2,1,2\n100,2,2,3\n"
                        "100,4,1,10\n200,4,1,50\n300,4,1,60\n300,4,1,999\n"}},
                      op);
}

profiling::Query messageQuery(int64_t bytes, const Ints& ranks) {
  profiling::Query query = queryWith({{bytes}}, "uint8");
  query.rankGroup = ranks;
  return query;
}

QStringList nearTo(const profiling::Profile& profile, const profiling::Query& query) {
  QStringList rows;
  for (const profiling::NearRow& near : nearestRows(profile, answerTo(profile, query))) {
    rows << QString::fromStdString(fmt::format("{} {}: {}", near.table, near.row, near.text));
  }
  return rows;
}

class ProfilingLookupTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void theWorkedExample() {
    const ProfileFiles tables{
        {"Att", kernelCsv({"5,4,8 DT_BF16 100 1000", "5,4,8 DT_BF16 1600 4000"}, "avg_seq_len")}};
    for (const char* transform : {"shape_transform: sqrt", "axis_transform: sqrt_seq"}) {
      const auto database =
          databaseWith(fmt::format("interpolation_policy: {{kernel_overrides: {{Att: {{{}}}}}}}\n"
                                   "operator_mappings: {{op: {{{}}}}}\n",
                                   transform, attentionEntry),
                       tables);
      QCOMPARE(lookedUp(database, attentionQuery({5, 4, 8}, {1000, 3001})),
               "INTERPOLATED 721.32 Att sqrt 2000 in [1000, 4000] @0.6");
      QCOMPARE(lookedUp(database, attentionQuery({5, 4, 8}, {2000}), "--method sqrt_y"),
               "INTERPOLATED 400 Att sqrt_y 2000 in [1000, 4000] @0.7");
      QCOMPARE(lookedUp(database, attentionQuery({5, 4, 8}, {1016})),
               "MEASURED 100 Att row 0 @0.9");
      QCOMPARE(lookedUp(database, attentionQuery({5, 4, 8}, {4017})),
               "MISS out_of_range 4017 [1000, 4000]");
    }
    QCOMPARE(lookedUp(databaseOfOp(attentionEntry, tables), attentionQuery({5, 4, 8}, {2000})),
             "INTERPOLATED 600 Att linear 2000 in [1000, 4000] @0.7");
  }

  void attentionReadsTheEligibleRowsAlone() {
    const auto database = attentionKernel(
        {"5,4,8 FLOAT 1 100 3 2 -", "5,2,16 DT_BF16 2 100 3 2 -", "5,4,8 DT_BF16 3 100 0 2 -",
         "5,4,8 DT_BF16 4 100 3 1 -", "5,4,8 DT_BF16 5 - 3 2 -", "5,4,1,8 DT_BF16 6 100 3 2 BSH",
         "5,4,8 DT_BF16 7 100 3 2 TND", "5,32 DT_BF16 8 100 - - -"});
    QCOMPARE(lookedUp(database, attentionQuery({5, 32}, {100})), "MEASURED 6 Att row 5 @0.9");
    QCOMPARE(lookedUp(database, attentionQuery({5, 4, 8}, {100})), "MEASURED 7 Att row 6 @0.9");
    QCOMPARE(lookedUp(database, attentionQuery({5, 4, 1, 8}, {100})), "MEASURED 8 Att row 7 @0.9");
  }

  void attentionTakesTheNearestLengthAndPadsTokensEitherWay() {
    const auto database = attentionKernel(
        {"16,4,8 DT_BF16 1 100 - - -", "5,4,8 DT_BF16 2 110 - - -", "5,4,8 DT_BF16 3 120 - - -"});
    QCOMPARE(lookedUp(database, attentionQuery({5, 32}, {100})), "MEASURED 2 Att row 1 @0.9");
    QCOMPARE(lookedUp(database, attentionQuery({5, 32}, {115})), "MEASURED 2 Att row 1 @0.9");
    QCOMPARE(lookedUp(database, attentionQuery({5, 32}, {116})), "MEASURED 3 Att row 2 @0.9");
    QCOMPARE(lookedUp(database, attentionQuery({9, 32}, {110})),
             "MEASURED 1 Att row 0 padded @0.9");
    QCOMPARE(lookedUp(database, attentionQuery({64, 32}, {120})),
             "MEASURED 3 Att row 2 padded @0.9");
    QCOMPARE(lookedUp(database, attentionQuery({9, 32}, {110}), "--no-padding true"),
             "MISS shape_mismatch");
  }

  void attentionRefusesWhatItCannotRead() {
    const auto database = attentionKernel({});
    profiling::Query flatKey = attentionQuery({5, 4, 8}, {100});
    flatKey.inputs[1] = queryTensor({8});
    for (const profiling::Query& query :
         {attentionQuery({5, 4, 8}, {}), attentionQuery({5, 33}, {1}),
          attentionQuery({5, 4, 2, 8}, {1}), queryWith({{5, 4, 8}}), flatKey}) {
      QCOMPARE(lookedUp(database, query), "MISS invalid_query");
    }
  }

  void theTierComesFromTheQueryOrTheGrid() {
    const auto ring = collectiveKernel();
    const std::string grid = "--grid 48,8,2";
    QCOMPARE(lookedUp(ring, messageQuery(100, {0, 1}), grid), "MEASURED 3 Ring row 2 @0.9");
    QCOMPARE(lookedUp(ring, messageQuery(100, {0, 2}), grid), "MEASURED 2 Ring row 1 @0.9");
    QCOMPARE(lookedUp(ring, messageQuery(100, {19, 3}), grid), "MEASURED 1 Ring row 0 @0.9");
    QCOMPARE(lookedUp(ring, messageQuery(100, {0, 768}), grid), "MISS invalid_query");
    QCOMPARE(lookedUp(ring, messageQuery(100, {})), "MISS invalid_query");
    profiling::Query query = messageQuery(100, {0, 1});
    QCOMPARE(lookedUp(ring, query), "MISS ambiguous_tier");
    query.tier = 0;
    QCOMPARE(lookedUp(ring, query, grid), "MEASURED 1 Ring row 0 @0.9");
    VERIFY_REFUSED(answerTo(ring, query, "--grid 8,0"), "--grid", "8,0");
  }

  void communicationFitsALineThroughItsPoints() {
    const auto ring = collectiveKernel();
    QCOMPARE(lookedUp(ring, messageQuery(160, {0, 1, 2, 3})),
             "INTERPOLATED 30 Ring alpha_beta 160 in [100, 200] @0.8");
    QCOMPARE(lookedUp(ring, messageQuery(220, {0, 1, 2, 3})),
             "INTERPOLATED 50 Ring alpha_beta 220 in [200, 300] @0.8");
    QCOMPARE(lookedUp(ring, messageQuery(100, {0, 1, 2})), "MISS shape_mismatch");
  }

  void reduceScatterSendsAShare() {
    profiling::Query query = queryWith({{3, 67}}, "float32");
    query.op = "torch.ops.tensor_cast.reduce_scatter.default";
    query.rankGroup = {0, 1, 2, 3};
    QCOMPARE(answerTo(collectiveKernel("tensor_cast.reduce_scatter.default"), query).x, 201);
  }

  void anEntrysModeIsTheFirstThatApplies() {
    for (const auto& [entry, expected] :
         {std::pair{"zero_cost: true", "MEASURED 0 @1"},
          {"zero_cost: yes", "MEASURED 0 @1"},
          {"accepted_miss: fused away", "MEASURED 0 @1"},
          {"zero_cost: false, accepted_miss: \"\"", "MISS bad_mapping"},
          {"zero_cost: true, query_mode: later", "MISS unsupported_mode"},
          {"query_mode: later, category: communication", "MISS bad_mapping"},
          {"query_mode: elementwise", "MISS bad_mapping"},
          {"composite: true, kernel_type: K", "MISS bad_mapping"},
          {"kernel_type: K, notes: any text", "MISS invalid_query"}}) {
      QCOMPARE(lookedUp(databaseOfOp(entry, {}), queryWith({})), expected);
    }
    QCOMPARE(lookedUp(databaseOfOp("zero_cost: true", {}, "other"), queryWith({})),
             "MISS unmapped");
  }

  void aMissNamesTheFirstReason() {
    const std::string entry = std::string(attentionEntry) + ", alternate_kernel_types: [B, C]";
    const std::string pointer(lfsPointerFile);
    profiling::Query query = attentionQuery({5, 4, 8}, {100});
    for (const auto& [tables, expected] :
         {std::pair{ProfileFiles(), "MISS csv_not_found"},
          {{{"B", pointer}, {"C", "a,b\n"}}, "MISS lfs_pointer"},
          {{{"B", "a,b\n"}, {"C", pointer}}, "MISS bad_table"},
          {{{"Att", kernelCsv({})}}, "MISS csv_format_raw"},
          {{{"Att", pointer}, {"C", kernelCsv({}, "avg_seq_len")}}, "MISS shape_mismatch"}}) {
      QCOMPARE(lookedUp(databaseOfOp(entry, tables), query), expected);
    }
    query.inputs[0] = queryTensor({5, 4, 8}, "float8_e5m2");
    QCOMPARE(lookedUp(databaseOfOp(entry, {}), query), "MISS dtype_unmapped");
  }

  void queriesInOneCallKeepTheirOwnAnswers() {
    const auto ring = collectiveKernel();
    std::vector<profiling::Query> queries;
    for (const int64_t bytes : {160, 100, 999, 220, 160}) {
      queries.push_back(messageQuery(bytes, {0, 1, 2, 3}));
    }
    const auto answers = profiling::lookUp(strictContext(), ring, queries, {});
    for (size_t index = 0; index < queries.size(); ++index) {
      QCOMPARE(answerText(answers.at(index)), lookedUp(ring, queries[index]));
    }
    QVERIFY(profiling::lookUp(strictContext(), ring, {}, {}).empty());
  }

  void aMissShowsTheThreeNearestRows() {
    const auto database =
        databaseOfOp("kernel_type: A, alternate_kernel_types: [Gone, B]",
                     {{"A", kernelCsv({"7 DT_BF16 1", "10,900 DT_BF16 1", "10,70 FLOAT 1"})},
                      {"B", kernelCsv({"N/A N/A 1", "10,71 DT_BF16 1"})}});
    QCOMPARE(nearTo(database, queryWith({{10, 70}})),
             (QStringList{"B 1: 10,71 DT_BF16", "A 2: 10,70 FLOAT", "A 1: 10,900 DT_BF16"}));
    QVERIFY(nearTo(database, queryWith({{7}})).isEmpty());
    QVERIFY(nearTo(database, queryWith({{7}}, "int16")).isEmpty());

    QCOMPARE(nearTo(collectiveKernel(), messageQuery(999, {0, 1, 2, 3})).value(0),
             "Ring 5: 300 bytes among 4 devices, tier 1");
    QCOMPARE(
        nearTo(attentionKernel({"5,4,8 DT_BF16 1 100 0 2 TND"}), attentionQuery({5, 32}, {90})),
        QStringList{"Att 0: Q 5,4,8 DT_BF16, length 100, sparse mode 0, 2 KV heads, TND"});
  }
};

BATCHSCOPE_SUITE(ProfilingLookupTest);

}  // namespace
}  // namespace batchscope::test

#include "profiling_lookup_test.moc"
