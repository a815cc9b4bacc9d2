#include "engine/plan/plan.h"

#include <numeric>

#include "engine/plan/lengths.h"
#include "tests/support/checking.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

using plan::Planner;
using plan::Strategy;

Planner plannerOf(const Ints& lengths, std::string_view flagWords,
                  Device& device = strictContext().device) {
  return {contextOn(device), HostArray<int64_t>::copyOf(lengths),
          plan::PlanRules::of(flags(flagWords))};
}

Ints lengthsFoundIn(std::string_view json) {
  return toVector(plan::findLengths(strictContext(), dumpOfJson(json), {}, [json] {
                    return batchOf(json);
                  }).values);
}

struct NaiveBins {
  Ints binOf;
  Ints offsetOf;
  Ints fills;
  Ints costs;
  Ints lastPlaced;

  /// One past the last if a bin must be opened.
  int64_t binFor(int64_t size, int64_t capacity, Strategy strategy) const {
    const int64_t count = std::ssize(fills);
    int64_t chosen = count;
    for (int64_t bin = 0; bin < count && strategy != Strategy::None; ++bin) {
      if (fills[bin] + size > capacity || (strategy == Strategy::Sequential && bin + 1 < count)) {
        continue;
      }
      if (chosen == count ||
          (strategy == Strategy::BestFit && std::pair(-fills[bin], lastPlaced[bin]) <
                                                std::pair(-fills[chosen], lastPlaced[chosen]))) {
        chosen = bin;
      }
    }
    return chosen;
  }
};

/// A size of 0 takes no part.
NaiveBins packNaively(const Ints& sizes, int64_t capacity, Strategy strategy) {
  Ints order(sizes.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](int64_t item) { return sizes[item] == 0; });
  if (strategy == Strategy::FirstFit || strategy == Strategy::BestFit) {
    std::ranges::sort(order, {}, [&](int64_t item) { return std::pair(-sizes[item], item); });
  }

  NaiveBins bins{Ints(sizes.size(), -1), Ints(sizes.size(), -1)};
  int64_t step = 0;
  for (const int64_t item : order) {
    const int64_t bin = bins.binFor(sizes[item], capacity, strategy);
    for (Ints* perBin : {&bins.fills, &bins.costs, &bins.lastPlaced}) {
      perBin->resize(std::max<size_t>(perBin->size(), bin + 1));
    }
    bins.binOf[item] = bin;
    bins.offsetOf[item] = bins.fills[bin];
    bins.fills[bin] += sizes[item];
    bins.costs[bin] += sizes[item] * sizes[item];
    bins.lastPlaced[bin] = step++;
  }
  return bins;
}

void assertPacksNaively(const Planner& planner, const Ints& sizes, int64_t capacity) {
  for (const Strategy strategy : plan::allStrategies) {
    const NaiveBins expected = packNaively(sizes, capacity, strategy);
    const plan::Bins bins = planner.pack(strategy, Planner::Detail::Sequences);
    RC_ASSERT(toVector(bins.binOfSequence) == expected.binOf);
    RC_ASSERT(toVector(bins.offsetOfSequence) == expected.offsetOf);
    RC_ASSERT(toVector(bins.fills) == expected.fills);
    RC_ASSERT(toVector(bins.costs) == expected.costs);
    RC_ASSERT(toVector(planner.pack(strategy, Planner::Detail::BinsOnly).costs) == expected.costs);
  }
}

class PlanTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void sevenLengthsInRowsOfTen() {
    Planner planner = plannerOf({3, 8, 1, 6, 3, 2, 9}, "--capacity 10");
    for (const Strategy strategy : plan::allStrategies) {
      planner.record(strategy, planner.pack(strategy, Planner::Detail::BinsOnly));
    }
    const plan::PlanSummary& summary = planner.summary();
    QCOMPARE(summary.lowerBound, 4);
    QCOMPARE(summary.attentionCost, 204);
    QCOMPARE(summary.of(Strategy::None).bins, 7);
    QCOMPARE(summary.of(Strategy::Sequential).bins, 5);
    QCOMPARE(summary.of(Strategy::Sequential).efficiency, 0.64);
    for (const Strategy strategy : {Strategy::FirstFit, Strategy::BestFit}) {
      QCOMPARE(summary.of(strategy).efficiency, 0.8);
      QCOMPARE(summary.of(strategy).denseCost, 400);
      QCOMPARE(summary.of(strategy).maxBinCost, 82);
      QCOMPARE(summary.of(strategy).imbalance, 82.0 * 4 / 204);
      const std::vector<NamedTensor> written =
          planner.pack(strategy, Planner::Detail::Sequences).tensors();
      QCOMPARE(intsOf(tensorIn(written, "bin_index")), (Ints{2, 1, 0, 2, 3, 1, 0}));
      QCOMPARE(intsOf(tensorIn(written, "bin_offset")), (Ints{6, 0, 9, 0, 0, 8, 0}));
      QCOMPARE(intsOf(tensorIn(written, "bin_fill")), (Ints{10, 10, 9, 3}));
      QCOMPARE(intsOf(tensorIn(written, "bin_cost")), (Ints{82, 68, 45, 9}));
    }
  }

  void bestFitBreaksATieByTheLatestItemAndNotByTheBin() {
    // Bin 1 reaches 18 before bin 0 does, and so gets the 2.
    const Planner planner = plannerOf({14, 9, 9, 4, 2}, "--capacity 20");
    QCOMPARE(toVector(planner.pack(Strategy::BestFit, Planner::Detail::Sequences).binOfSequence),
             (Ints{0, 1, 1, 0, 1}));
  }

  void everyStrategyIsAsTheNaiveOneSays() {
    QVERIFY(rc::check([] {
      const auto cp = anyOf<int64_t>({1, 1, 2, 3});
      const int64_t unit = cp > 1 ? 2 * cp : 1;
      const int64_t capacity = anyBetween(unit, 40);
      const int64_t longest = capacity / unit * unit;
      const bool drops = oneIn(2);

      Ints lengths(anyBetween(0, 80));
      Ints kept;
      Ints sizes;
      for (int64_t& length : lengths) {
        length = anyBetween(0, oneIn(2) ? capacity / 2 : capacity + 3);
        kept.push_back(drops && length > longest ? 0 : std::min(length, longest));
        sizes.push_back((kept.back() + unit - 1) / unit * unit);
      }
      const auto sum = [](const Ints& values) { return std::reduce(values.begin(), values.end()); };

      for (Device* device : allDevices()) {
        const Planner planner = plannerOf(lengths,
                                          fmt::format("--capacity {} --cp {} --overflow {}",
                                                      capacity, cp, drops ? "drop" : "truncate"),
                                          *device);
        assertPacksNaively(planner, sizes, capacity);
        const plan::PlanSummary& summary = planner.summary();
        RC_ASSERT(summary.sequences == std::ssize(kept) - std::ranges::count(kept, 0));
        RC_ASSERT(summary.tokens == sum(kept));
        RC_ASSERT(summary.slots == sum(sizes));
        RC_ASSERT(summary.tokensLost == sum(lengths) - sum(kept));
        RC_ASSERT(summary.lowerBound == (sum(sizes) + capacity - 1) / capacity);
        RC_ASSERT(summary.overlong ==
                  std::ranges::count_if(lengths, [&](int64_t length) { return length > longest; }));
      }
    }));
  }

  void whatCannotBePlannedIsRefused() {
    const auto plan = [](const Ints& lengths, std::string_view flagWords) {
      requireSomethingToPack(plannerOf(lengths, flagWords));
      return true;
    };
    VERIFY_REFUSED(plan({1}, ""), "--capacity");
    VERIFY_REFUSED(plan({1}, "--capacity 0"), "--capacity");
    VERIFY_REFUSED(plan({1}, "--capacity 3 --cp 2"), "--capacity 3", "--cp 2");
    VERIFY_REFUSED(plan({1, -4}, "--capacity 3"), "-4", "negative");
    VERIFY_REFUSED(plan({}, "--capacity 3"), "nothing to pack");
    VERIFY_REFUSED(plan({0, 0}, "--capacity 3"), "nothing to pack");
    VERIFY_REFUSED(plan({4}, "--capacity 3 --overflow drop"), "nothing to pack", "truncate");
    VERIFY_REFUSED(plan({INT64_MAX, 1}, "--capacity 3"), "overflow");
  }

  void lengthsAreFoundByNameThenInABatchThenAlone() {
    QCOMPARE(lengthsFoundIn(R"({"input_ids": [1], "seq_lens": [[3, 4], [5, 6]]})"),
             (Ints{3, 4, 5, 6}));
    QCOMPARE(lengthsFoundIn(R"({"seq_lens": [1], "lengths": [2]})"), Ints{2});
    QCOMPARE(lengthsFoundIn(R"({"seq_lengths": [[3], [5, 6]]})"), (Ints{3, 5, 6}));
    QCOMPARE(lengthsFoundIn(R"({"input_ids": [1, 2, 3, 4, 5], "cu_seqlens": [0, 2, 5]})"),
             (Ints{2, 3}));
    QCOMPARE(lengthsFoundIn(R"({"sizes": [7.0, 8.0]})"), (Ints{7, 8}));
    VERIFY_REFUSED(lengthsFoundIn(R"({"a": [1], "b": [2]})"), "a, b", "--map");
    VERIFY_REFUSED(lengthsFoundIn(R"({"lengths": [1.5]})"), "1.5", "whole");
  }
};

BATCHSCOPE_SUITE(PlanTest);

}  // namespace
}  // namespace batchscope::test

#include "plan_test.moc"
