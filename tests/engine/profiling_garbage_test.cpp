#include <QJsonDocument>

#include "engine/profiling/curves/accuracy.h"
#include "engine/profiling/curves/curve_values.h"
#include "engine/profiling/loading/load.h"
#include "engine/profiling/queries/lookup.h"
#include "engine/profiling/queries/nearest.h"
#include "engine/samples/profiling_samples.h"
#include "tests/engine/profiling_case.h"
#include "tests/support/one_call.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

/// Overwrites a few stretches, and may cut the end off.
std::string anyDamageTo(std::string text) {
  for (int64_t edits = anyBetween(1, 4); edits > 0; --edits) {
    text.replace(anyBetween(0, std::ssize(text)), anyBetween(0, 4),
                 anyOf<std::string>({"", "\"", ",", ";", "\t", "\n", "-", "0", ":", "[", "\xff",
                                     "e307", "e-320", "999999999999999", "N/A"}));
  }
  return oneIn(5) ? text.substr(0, anyBetween(0, std::ssize(text))) : text;
}

int64_t anyOddSize() {
  return anyOf<int64_t>({0, 1, 2, 8, 100, 128, 512, 4096, profiling::largestProduct});
}

profiling::Query anyOddQuery(const std::string& op) {
  const auto anySizes = [](int64_t most) {
    Ints sizes(anyBetween(0, most));
    std::ranges::generate(sizes, anyOddSize);
    return sizes;
  };
  profiling::Query query{.op = op,
                         .output = queryTensor(anySizes(3)),
                         .seqLens = anySizes(6),
                         .queryLens = anySizes(1),
                         .rankGroup = anySizes(2),
                         .epSize = anyOddSize()};
  for (int64_t count = anyBetween(0, 5); count > 0; --count) {
    query.inputs.emplace_back(queryTensor(anySizes(4)));
  }
  return query;
}

void assertIsJson(const std::string& text) {
  RC_ASSERT(QJsonDocument::fromJson(QByteArray::fromStdString(text)).isObject());
}

void assertEveryReportIsMade(const profiling::Profile& profile) {
  const Context context = contextOn(cpuDevice());
  assertIsJson(checkProfile(context, profile, {}).toJson());
  assertIsJson(accuracyJson(measureAccuracy(context, profile)));
  assertIsJson(listCurves(context, profile, flags("--at 3,100 --method auto")).toJson());
}

void assertEveryOpIsAnswered(const profiling::Profile& profile) {
  std::vector<profiling::Query> queries;
  queries.reserve(profile.mapping.entries.size());
  for (const auto& [op, entry] : profile.mapping.entries) {
    queries.push_back(anyOddQuery(op));
  }
  const profiling::Answers answers(contextOn(cpuDevice()), profile, queries, {});
  assertIsJson(answers.toJson());
  for (size_t query = 0; query < answers.size(); ++query) {
    RC_ASSERT(nearestRows(profile, answers[query]).size() <= 3U);
  }
}

/// Only an Error that names its file may end the loading.
void assertReadOrRefused(const std::function<profiling::Profile()>& load) {
  profiling::Profile profile;
  try {
    profile = load();
  } catch (const Error& error) {
    RC_ASSERT(error.namesFile());
    return;
  }
  assertEveryReportIsMade(profile);
  assertEveryOpIsAnswered(profile);
}

class ProfilingGarbageTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void aDamagedDatabaseIsReadOrRefused() {
    ProfileFiles sample = samples::syntheticDatabase();
    for (auto& [name, content] : sample) {
      content.resize(name.ends_with(".csv") ? std::min<size_t>(content.size(), 500)
                                            : content.size());
    }
    QVERIFY(rc::check([&sample] {
      const auto& [name, content] =
          *std::next(sample.begin(), anyBetween(0, std::ssize(sample) - 1));
      ProfileFiles files{*sample.find("op_mapping.yaml")};
      files[name] = anyDamageTo(content);
      RC_LOG() << files[name];
      assertReadOrRefused(
          [&] { return profiling::loadDatabase("database", files, {}, strictContext().progress); });
    }));
  }

  void aDamagedFlatTableIsReadOrRefused() {
    QVERIFY(rc::check([] {
      const std::string content = anyDamageTo(anyOf<std::string>(
          {"op_name,m,latency\ng,1,1\ng,2,3\ng,4,4\ng,8,9\ng,70,9\ng,200,20\n\"h\",0,1\n",
           "time_stats.a.median;time_stats.b.median;size\n1,5;;1\n2,5;1;8\n3;2;64\n4;3;128\n"}));
      RC_LOG() << content;
      assertReadOrRefused([&content] { return flatProfile(content); });
    }));
  }

  void rewritesAndRecipesTakeAnyShapes() {
    std::string mapping = "operator_mappings:\n";
    ProfileFiles tables;
    for (const char* kernel : {"_triton_rope", "SwiGlu", "ReshapeAndCacheNdKernel", "DynamicQuant",
                               "MatMulV2", "FusedInferAttentionScore"}) {
      mapping += fmt::format("  {0}: {{kernel_type: {0}}}\n", kernel);
      tables[kernel] = kernelCsv({"0,8 DT_BF16 1 0", "1,2,8;8 DT_BF16;DT_BF16 1 9"}, "avg_seq_len");
    }
    mapping +=
        "  tensor_cast.mlapo.default: {composite: true}\n"
        "  tensor_cast.multihead_latent_attention.default: {composite: true}\n";
    const profiling::Profile database = databaseWith(mapping, tables);
    QVERIFY(rc::check([&database] { assertEveryOpIsAnswered(database); }));
  }
};

BATCHSCOPE_SUITE(ProfilingGarbageTest);

}  // namespace
}  // namespace batchscope::test

#include "profiling_garbage_test.moc"
