#include <QTest>

#include "engine/profiling/curves/traces.h"
#include "engine/profiling/queries/typed_query.h"
#include "tests/support/builders.h"
#include "tests/support/devices.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

using profiling::Method;

class ProfilingExplorerTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void aTraceRunsThroughEveryPointAndNeverPastTheEnds() {
    QVERIFY(rc::check([] {
      std::vector<profiling::Sample> samples(anyBetween(1, 8));
      for (profiling::Sample& sample : samples) {
        sample = {static_cast<double>(anyBetween(0, 5000)), static_cast<double>(anyBetween(1, 99))};
      }
      const auto set = std::make_shared<const profiling::PointSet>(samples);
      const auto from = static_cast<double>(anyBetween(1, 6000));
      const profiling::Trace trace =
          profiling::traceCurves(strictContext(),
                                 {{set}, {Method::Pchip}, from, 2 * from, oneIn(2)})
              .ofSets[0];

      RC_ASSERT(trace.xs.front() == set->points.front().x);
      RC_ASSERT(trace.xs.back() == set->points.back().x);
      RC_ASSERT(std::ranges::is_sorted(trace.xs));
      for (const profiling::Sample& point : set->points) {
        const profiling::Estimate& estimate = trace.estimateOf(0, trace.sampleNear(point.x + 0.3));
        RC_ASSERT(estimate.isMeasured());
        RC_ASSERT(estimate.y == point.y);
      }
    }));
  }

  void aTypedQueryReadsBackAsItWasWritten() {
    const profiling::TypedQuery typed{.op = "mm",
                                      .dtype = "int8",
                                      .inputs = "2,3; none; []; 4 float32",
                                      .output = "2,4 bfloat16",
                                      .seqLens = "10, 20",
                                      .rankGroup = "4-7",
                                      .tier = "0"};
    const profiling::Query query = typed.parse();
    QCOMPARE(query.inputs.size(), 4U);
    QCOMPARE(query.rankGroup, (std::vector<int64_t>{4, 5, 6, 7}));
    QVERIFY(profiling::TypedQuery::of(query) == typed);
    QCOMPARE(errorOf([] { profiling::TypedQuery{.epSize = "-1"}.parse(); }),
             "In the EP size: -1 is no whole number of 0 or more.");
    QVERIFY(errorOf([] {
              profiling::TypedQuery{.seqLens = "8,192"}.parse();
            }).starts_with("In seq_lens: 8,192 could be"));
  }

  void typedRunsAreLimitedTogether() {
    const auto groupOf = [](const char* text) {
      return profiling::TypedQuery{.rankGroup = text}.parse().rankGroup;
    };
    QCOMPARE(groupOf("0-1048575").size(), 1048576U);
    VERIFY_REFUSED(groupOf("0-999999, 0-999999"), "rank group", "more than 1,048,576 numbers");
    VERIFY_REFUSED(groupOf("7-4"), "7-4 must rise");
  }
};

BATCHSCOPE_SUITE(ProfilingExplorerTest);

}  // namespace

}  // namespace batchscope::test

#include "profiling_explorer_test.moc"
