#include "engine/profiling/curves/accuracy.h"
#include "engine/profiling/loading/load.h"
#include "engine/samples/profiling_samples.h"
#include "tests/engine/profiling_case.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

profiling::Profile groupedPoints(const std::string& rows) {
  return flatProfile("curve,x,y\n" + rows, "--x x --y y --group curve");
}

class ProfilingAccuracyTest : public QObject {
  Q_OBJECT

  using Method = profiling::Method;

 private Q_SLOTS:

  /// On y = x², a line between the neighbours is 1 too high, so the errors are 1/4, 1/16 and 1/25.
  void errorsArePooledOverTheCurvesOfATable() {
    const auto profile =
        groupedPoints("a,1,1\na,2,4\na,3,9\nb,3,9\nb,4,16\nb,5,25\nb,6,36\nc,1,1\nc,2,9\n");
    const profiling::TableAccuracy accuracy = measureAccuracy(strictContext(), profile).at(0);
    QCOMPARE(accuracy.heldOut, 3);
    QCOMPARE(accuracy.of(Method::Linear).median, 0.0625);
    QCOMPARE(accuracy.of(Method::Linear).p90, 0.0625 + 0.8 * (0.25 - 0.0625));
    QCOMPARE(accuracy.of(Method::Linear).mean, (0.25 + 0.0625 + 0.04) / 3);
    QCOMPARE(accuracy.of(Method::Auto).mean, accuracy.of(Method::Linear).mean);
    QCOMPARE(accuracy.of(Method::SqrtY).p90, 0.0);
    QCOMPARE(rankedMethods(accuracy).front(), Method::SqrtY);
    QCOMPARE(rankedMethods(accuracy).back(), Method::Nearest);
  }

  void twoPointsHoldNothingOut() {
    const auto profile = groupedPoints("a,1,1\na,2,4\n");
    const profiling::TableAccuracy accuracy = measureAccuracy(strictContext(), profile).at(0);
    QCOMPARE(accuracy.heldOut, 0);
    QVERIFY2(accuracy.gaps.empty(), "no whole size lies between 1 and 2");
  }

  void theWidestDisagreementIsMeasuredNext() {
    const auto profile = groupedPoints("flat,1,5\nflat,9,5\nsteep,1,1\nsteep,4,2\nsteep,64,900\n");
    const std::vector<profiling::Gap> gaps = measureAccuracy(strictContext(), profile).at(0).gaps;
    QVERIFY(gaps.size() >= 2);
    QVERIFY(gaps[0].curve == 1 && gaps[0].left == 1 && gaps[0].x == 16);
    QVERIFY(gaps[1].curve == 1 && gaps[1].left == 0 && gaps[1].x == 2);
    QVERIFY(gaps[0].spread > gaps[1].spread);
    QVERIFY(gaps.size() == 2 || gaps[2].spread < 1e-12);
  }

  void onTheSampleAutoBeatsTheDefaults() {
    const auto sample = profiling::loadDatabase("sample", samples::syntheticDatabase(), {},
                                                strictContext().progress);
    std::map<std::string, profiling::TableAccuracy> byName;
    for (const profiling::TableAccuracy& accuracy : measureAccuracy(strictContext(), sample)) {
      byName[accuracy.table->name] = accuracy;
    }
    for (const auto& [name, usual] : {std::pair{"MatMulV2", Method::Linear},
                                      {"FusedInferAttentionScore", Method::Sqrt},
                                      {"hcom_allReduce_", Method::AlphaBeta}}) {
      const profiling::TableAccuracy& accuracy = byName.at(name);
      QCOMPARE(accuracy.table->defaultMethod, usual);
      QVERIFY2(accuracy.of(Method::Auto).median < accuracy.of(usual).median, name);
    }
  }
};

BATCHSCOPE_SUITE(ProfilingAccuracyTest);

}  // namespace
}  // namespace batchscope::test

#include "profiling_accuracy_test.moc"
