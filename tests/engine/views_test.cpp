#include <cmath>
#include <numeric>

#include <QTest>
#include <fmt/format.h>
#include <rapidcheck.h>

#include "engine/packing/attention_picture.h"
#include "engine/packing/pack.h"
#include "engine/packing/packed_view.h"
#include "engine/plan/plan_view.h"
#include "engine/samples/samples.h"
#include "kernels/common/rows.h"
#include "kernels/packing/view_values.h"
#include "tests/support/builders.h"
#include "tests/support/devices.h"
#include "tests/support/one_call.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

using packing::BatchView;
using packing::PairMark;

/// A row that ends in a span of one id would end in filler.
Ints risingIds(int64_t count) {
  Ints ids(count);
  std::iota(ids.begin(), ids.end(), 0);
  return ids;
}

/// One row with random boundaries and padding, and what each slot belongs to.
struct NumberedRow {
  Ints numbers = *rc::gen::nonEmpty(rc::gen::container<Ints>(rc::gen::inRange<int64_t>(0, 3)));

  int64_t size() const { return std::ssize(numbers); }

  /// The mask numbers its segments from 2, so that it cannot pass for a plain one. With labels, a
  /// last span of one token is no filler.
  std::string json() const {
    Ints mask = numbers;
    std::ranges::replace(mask, 1, 3);
    return fmt::format(R"({{"input_ids": [[{0}]], "labels": [[{0}]], "attention_mask": [[{1}]]}})",
                       fmt::join(risingIds(size()), ","), fmt::join(mask, ","));
  }

  bool sees(int64_t query, int64_t key) const {
    return key <= query && numbers[query] != 0 &&
           std::all_of(numbers.begin() + key, numbers.begin() + query,
                       [&](int64_t number) { return number == numbers[query]; });
  }
};

QStringList rulesBrokenBySample(std::string_view name) {
  QStringList rules;
  const Context context = contextOn(*allDevices().front());
  for (const Finding& finding :
       checkDump(context, samples::named(name).makeDump(), {}).findings()) {
    rules << QString::fromUtf8(finding.rule->id);
  }
  return rules;
}

/// Spells out what each slot shows, such as "- 2 nan".
std::string placedValuesText(const std::vector<float>& values, const std::vector<uint8_t>& marks) {
  using packing::ValueMark;
  std::string text;
  for (size_t slot = 0; slot < marks.size(); ++slot) {
    const std::map<int, std::string> words{
        {0, "-"},
        {ValueMark::Finite, fmt::format("{}", values[slot])},
        {ValueMark::NonFinite | ValueMark::Nan, "nan"},
        {ValueMark::NonFinite | ValueMark::PlusInfinity, "inf"},
        {ValueMark::NonFinite | ValueMark::MinusInfinity, "-inf"}};
    const bool isHidden = marks[slot] == ValueMark::Finite || std::isnan(values[slot]);
    text += words.at(marks[slot]) + (isHidden ? " " : "! ");
  }
  return text;
}

std::string serialPlacedValuesText(const std::vector<float>& table,
                                   const packing::ValuePlacement& placement,
                                   const std::vector<uint8_t>& slotMarks, int64_t width) {
  std::vector<std::string> words(slotMarks.size(), "-");
  for (int64_t index = 0; index < std::ssize(table); ++index) {
    const int64_t first =
        index / placement.width * width + placement.firstColumn + index % placement.width;
    for (int64_t slot = first; slot < first + (placement.isOfRows ? width : 1); ++slot) {
      if ((slotMarks[slot] & placement.shownOn) != 0 ||
          (!placement.isOfRows && !std::isfinite(table[index]))) {
        words[slot] = fmt::format("{}", table[index]);
      }
    }
  }
  return fmt::format("{} ", fmt::join(words, " "));
}

class ViewsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void attentionFromBoundariesIsCausalWithinEachSequence() {
    QVERIFY(rc::check([] {
      const NumberedRow row;
      const BatchView view = checkForView(strictContext(), batchOf(row.json()));
      const packing::AttentionPicture picture = pictureOfAttention(view, {0, row.size()}, 1000);
      for (int64_t query = 0; query < row.size(); ++query) {
        for (int64_t key = 0; key < row.size(); ++key) {
          RC_ASSERT((picture.cells[query * row.size() + key] != 0) == row.sees(query, key));
        }
      }
    }));
  }

  void oneCrossingPairShowsAtAnySize() {
    constexpr int64_t side = 37;
    std::vector<std::string> lines;
    for (int64_t query = 0; query < side; ++query) {
      Ints line(side, 0);
      std::fill(line.begin() + (query < 20 ? 0 : 20), line.begin() + query + 1, 1);
      line[3] = query == 30 ? 1 : line[3];
      lines.push_back(fmt::format("[{}]", fmt::join(line, ",")));
    }
    const BatchView view =
        checkForView(strictContext(),
                     batchOf(fmt::format(R"({{"input_ids": [[{}]], "cu_seq_lens_q": [0, 20, 37],
                                 "attention_mask": [[[{}]]]}})",
                                         fmt::join(risingIds(side), ","), fmt::join(lines, ","))));
    QCOMPARE(attentionBetween(view, 30, 3), PairMark::Crosses);
    QCOMPARE(attentionBetween(view, 30, 4), 0);
    for (int64_t cells = 1; cells <= side; ++cells) {
      QVERIFY(std::ranges::any_of(pictureOfAttention(view, {0, side}, cells).cells,
                                  [](uint8_t marks) { return (marks & PairMark::Crosses) != 0; }));
    }
  }

  void rankLoadsCountEachRealTokenAndWhatItSees() {
    QVERIFY(rc::check([] {
      const int64_t cp = *rc::gen::inRange<int64_t>(2, 4);
      NumberedRow row;
      row.numbers.resize(divideRoundingUp(row.size(), 2 * cp) * 2 * cp);
      const BatchView view =
          checkForView(strictContext(), batchOf(row.json(), fmt::format("--cp {}", cp)));

      Ints tokens(cp);
      Ints pairs(cp);
      for (int64_t query = 0; query < row.size(); ++query) {
        const int64_t chunk = query / (row.size() / (2 * cp));
        const int64_t rank = std::min(chunk, 2 * cp - 1 - chunk);
        tokens[rank] += row.numbers[query] != 0 ? 1 : 0;
        for (int64_t key = 0; key <= query; ++key) {
          pairs[rank] += row.sees(query, key) ? 1 : 0;
        }
      }
      for (int64_t rank = 0; rank < cp; ++rank) {
        RC_ASSERT(view.figures.ranks.at(rank).tokens == tokens[rank]);
        RC_ASSERT(view.figures.ranks.at(rank).attention == pairs[rank]);
      }
    }));
  }

  void brokenOffsetsStillGiveSpansThatCoverTheSlots() {
    QVERIFY(rc::check([] {
      const auto anyOffset =
          rc::gen::oneOf(rc::gen::inRange<int64_t>(-2, 9), rc::gen::arbitrary<int64_t>());
      const Ints offsets = *rc::gen::resize(6, rc::gen::container<Ints>(anyOffset));
      const BatchView view = checkForView(
          strictContext(),
          batchOf(fmt::format(R"({{"input_ids": [[1, 2, 3], [4, 5, 6]], "cu_seqlens": [{}]}})",
                              fmt::join(offsets, ",")),
                  "--cp 2"));
      RC_ASSERT(view.spans.offsets[0] == 0);
      RC_ASSERT(view.spans.offsets[view.spans.count()] == 6);
      RC_ASSERT(std::ranges::adjacent_find(view.spans.offsets, std::greater_equal()) ==
                view.spans.offsets.end());
    }));
  }

  void thePlansCurvePassesThroughItsFigures() {
    const plan::PlanView view = plan::planForView(
        strictContext(), {"lengths", HostArray<int64_t>::copyOf(Ints{3, 8, 1, 6, 3, 2, 9})}, {});
    QCOMPARE(view.summary.rules.capacity, 16);
    const auto point =
        std::ranges::find(view.curve.capacities, 16.0) - view.curve.capacities.begin();
    for (const plan::Strategy strategy : plan::allStrategies) {
      QCOMPARE(view.curve.efficiencies.at(static_cast<size_t>(strategy)).at(point),
               view.summary.of(strategy).efficiency);
    }
    QCOMPARE(view.curve.tokensKept.front(), 13.0 / 32);
  }

  void eachSampleShowsWhatItPromises() {
    for (const char* clean : {"chat", "images", "video", "packed-vision"}) {
      QCOMPARE(rulesBrokenBySample(clean), QStringList());
    }
    for (const auto& [name, rule] : {std::pair{"pad-is-eos", "packing.eos-masked"},
                                     {"label-leak", "packing.label-leak"},
                                     {"double-shift", "packing.double-shift"},
                                     {"mask-leak", "packing.mask-crosses-boundary"},
                                     {"micro-batches", "packing.padding-supervised"},
                                     {"video-collapsed", "positions.time-collapsed"},
                                     {"swapped-grid", "positions.mismatch"},
                                     {"long-context", "packing.label-mismatch"}}) {
      QCOMPARE(rulesBrokenBySample(name), QStringList{rule});
    }
    const auto packed = [](std::string_view name) {
      const intake::Intake intake(samples::named(name).makeDump(), {});
      return packing::summarisePack(strictContext(), intake.makeBatch(strictContext(), 0));
    };
    QCOMPARE(packed("speech").sequenceCount(), 32);
    QVERIFY(packed("speech").findings.empty());
    QCOMPARE(toVector(packed("tiny").offsets), (Ints{0, 12, 20}));
  }

  void joinedRowsMayEachEndInFiller() {
    const BatchView view = checkForView(strictContext(), batchOf(R"({
      "input_ids": [[5, 6, 0, 0], [7, 8, 0, 0]], "labels": [[-100, 6, -100, -100], [-100, 8, -100, -100]],
      "cu_seq_lens_q": [0, 2, 4, 6, 8]})"));
    QVERIFY(view.findings.empty());
    QCOMPARE(view.dumped->summary.tokens, 4);
  }

  void valuesArePlacedAsASerialLoopPlacesThem() {
    QVERIFY(rc::check([] {
      const int64_t rows = *rc::gen::inRange<int64_t>(1, 5);
      const int64_t width = *rc::gen::inRange<int64_t>(1, 90);
      packing::ValuePlacement placement{
          .width = 1, .isOfRows = *rc::gen::arbitrary<bool>(), .shownOn = 5};
      if (!placement.isOfRows) {
        placement.firstColumn = *rc::gen::inRange<int64_t>(0, width);
        placement.width = *rc::gen::inRange<int64_t>(1, width - placement.firstColumn + 1);
      }
      const auto table = *rc::gen::container<std::vector<float>>(
          rows * placement.width, rc::gen::element(0.0F, -1.5F, 7.0F, NAN, INFINITY, -INFINITY));
      const auto marks = *rc::gen::container<std::vector<uint8_t>>(
          rows * width, rc::gen::element<uint8_t>(1, 2, 4, 8));
      for (Device* device : allDevices()) {
        const packing::PlacedValues placed =
            packing::placeValues(*device, evenRows(*device, rows, width), upload(*device, table),
                                 placement, upload(*device, marks));
        RC_ASSERT(
            placedValuesText(toVector(*device, placed.values), toVector(*device, placed.marks)) ==
            serialPlacedValuesText(table, placement, marks, width));
      }
    }));
  }

  void peaksFallByMagnitudeAfterNanAndInf() {
    const BatchView view = checkForView(strictContext(), batchOf(R"({
      "input_ids": [[5, 6, 7, 8, 9, 0], [7, 8, 9, 4, 3, 2]],
      "attention_mask": [[1, 1, 1, 1, 1, 0], [1, 1, 1, 1, 1, 1]],
      "entropy": [[0.5, 3, 3, -9, 1, 99], [NaN, Infinity, 2, 3, -Infinity, 0]]})"));
    const packing::ValueSeries& series = view.series.at(0);
    QCOMPARE(series.peaks, (Ints{6, 10, 3, 1, 9, 8, 4, 0, 11}));
    QCOMPARE(series.worstOf({0, 6}), std::optional(-9.0F));
    QCOMPARE(series.worstOf({5, 6}), std::optional<float>());
    QCOMPARE(series.storedAt(5), std::optional(99.0F));
  }

  void aPairIsCutWhereItPartsHoweverItIsPadded() {
    const BatchView view = checkForView(strictContext(), batchOf(R"({
      "chosen_input_ids": [[0, 0, 5, 6, 7, 8]], "chosen_attention_mask": [[0, 0, 1, 1, 1, 1]],
      "rejected_input_ids": [[5, 6, 7, 9, 4, 3]], "rejected_attention_mask": [[1, 1, 1, 1, 1, 1]]})"));
    const std::vector<packing::ShownAnswer>& answers = view.answerSets.at(0).answers;
    QCOMPARE(answers.at(0).own, (IndexRange{5, 6}));
    QCOMPARE(answers.at(1).own, (IndexRange{9, 12}));
  }

  void theSamplesOfAnswersAreSound() {
    QCOMPARE(rulesBrokenBySample("pair"), QStringList());
    QCOMPARE(rulesBrokenBySample("rollout"), QStringList());
  }

  void aMaskedLmMayLeaveARowWithoutLabels() {
    const std::string json = R"({"input_ids": [[3, 9, 3, 9, 3, 9, 3, 9], [3, 4, 5, 6, 7, 8, 3, 4]],
      "labels": [[-100, 21, -100, 22, -100, 23, -100, 24], [-100, -100, -100, -100, -100, -100, -100, -100]]})";
    QVERIFY(checkBatch(strictContext(), batchOf(json)).findings.empty());
  }
};

BATCHSCOPE_SUITE(ViewsTest);

}  // namespace
}  // namespace batchscope::test

#include "views_test.moc"
