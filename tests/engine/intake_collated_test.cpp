#include "tests/support/checking.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

/// Two texts of two tokens, and a slot of padding. `drawing` has the lines of the square mask end
/// to end, with x where a slot sees another.
Dump withSquareMask(std::string_view drawing, DType dtype, int64_t seen, int64_t hidden,
                    int64_t heads = 1) {
  Ints entries;
  for (const char letter : drawing) {
    if (letter != ' ') {
      entries.push_back(letter == 'x' ? seen : hidden);
    }
  }
  entries.resize(heads * 25, seen);
  return dumpOf({{"input_ids", tensorOf({1, 5}, {1, 2, 3, 4, 0})},
                 {"position_ids", tensorOf({1, 5}, {0, 1, 0, 1, 2})},
                 {"attention_mask", tensorOf({1, heads, 5, 5}, entries, dtype)}});
}

/// "padded: 2 sequences, 7 tokens"
template <class Input>
QString readingOf(const Input& input) {
  const packing::CheckSummary summary = packingOf(reportOn(input));
  return QString::fromStdString(fmt::format("{}: {} sequences, {} tokens", summary.dialect->name,
                                            summary.sequences, summary.tokens));
}

/// "1 of 2", or "whole".
QString shardWithPositions(const Ints& positions, std::string_view flagWords = {}) {
  const Tensor row = tensorOf({std::ssize(positions)}, positions);
  const intake::Shard shard =
      packingOf(reportOn(dumpOf({{"input_ids", row}, {"position_ids", row}}), flagWords)).shard;
  return shard.count == 1 ? "whole"
                          : QString("%1 of %2").arg(shard.rank.value_or(-1)).arg(shard.count);
}

class IntakeCollatedTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void everyConventionOfSquareMaskReadsAlike() {
    for (const auto& [dtype, seen, hidden] :
         std::vector<std::tuple<DType, int64_t, int64_t>>{{DType::Bool, 1, 0},
                                                          {DType::Bool, 0, 1},
                                                          {DType::Int64, 3, 0},
                                                          {DType::Float32, 1, 0},
                                                          {DType::Float32, 0, INT64_MIN},
                                                          {DType::Float32, -999, -1000}}) {
      const Dump sound = withSquareMask("x.... xx... ..x.. ..xx. .....", dtype, seen, hidden);
      QCOMPARE(readingOf(sound), "position-ids: 2 sequences, 4 tokens");
      // Unlike transformers, torchtune does not add its mask to the scores.
      QCOMPARE(findingsIn(sound, "--trainer torchtune"), "");
      QCOMPARE(findingsIn(sound),
               dtype == DType::Float32 && seen == 1 ? "E mask-not-additive attention_mask" : "");
      QCOMPARE(findingsIn(withSquareMask("x.... xx... xxx.. xxxx. .....", dtype, seen, hidden),
                          "--trainer torchtune"),
               "E mask-crosses-boundary attention_mask 0:2 x2");
    }
  }

  void aSlotSeesWhatItDoesInAnyHead() {
    QCOMPARE(findingsIn(withSquareMask("x.... xx... ..x.. ..xx. .....", DType::Bool, 1, 0, 3)),
             "E mask-crosses-boundary attention_mask 0:0 x5");
  }

  void aLineThatTransformersOpenedIsPadding() {
    const Dump dump = withSquareMask("xxxxx .x... ..x.. ..xx. ..xxx", DType::Float32, 0, -10000);
    QCOMPARE(packingOf(reportOn(dump)).tokens, 4);
  }

  void offsetsMayBeStoredAsTheMask() {
    const std::string_view qwen =
        R"({"input_ids": [[1, 2, 3, 4, 5]], "attention_mask": [0, 2, 5]})";
    QCOMPARE(readingOf(qwen), "hf-flatten: 2 sequences, 5 tokens");
    QCOMPARE(findingsIn(qwen, "--cp 2"), "E cp-divisible attention_mask 0:1 x2");
    QCOMPARE(readingOf(R"({"input_ids": [[1, 2, 3, 4, 5]], "attention_mask": [0, 2, 4]})"),
             "padded: 1 sequences, 5 tokens");
    QCOMPARE(
        readingOf(
            R"({"input_ids": [[1, 2, 3]], "attention_mask": [0, 2, 3], "cu_seqlens": [0, 3]})"),
        "nemo-thd: 1 sequences, 3 tokens");
  }

  void mropeStartsASequenceWhereAllAxesAreZero() {
    const auto withAxes = [](const Shape& shape, const Ints& lastAxis) {
      Ints positions;
      for (int64_t axis = 1; axis < shape[0]; ++axis) {
        positions.insert(positions.end(), {0, 0, 7, 0, 1, 1});
      }
      positions.insert(positions.end(), lastAxis.begin(), lastAxis.end());
      return dumpOf({{"input_ids", tensorOf({1, 6}, {1, 2, 3, 4, 5, 6})},
                     {"position_ids", tensorOf(shape, positions)}});
    };
    for (const Shape& shape : std::vector<Shape>{{3, 1, 6}, {4, 1, 6}, {3, 6}}) {
      const Dump packed = withAxes(shape, {0, 0, 7, 0, 1, 2});
      QCOMPARE(readingOf(packed), "position-ids: 2 sequences, 6 tokens");
      // The rules on flat positions stay silent, and leave these ids to the other area.
      for (const Finding& finding : checkDump(strictContext(), packed, {}).findings()) {
        QVERIFY(finding.rule->id.starts_with("positions."));
      }
      QCOMPARE(readingOf(withAxes(shape, {0, 1, 2, 3, 4, 5})), "padded: 1 sequences, 6 tokens");
    }
  }

  void aShardIsKnownByItsPositions() {
    QCOMPARE(shardWithPositions({0, 1, 6, 7}), "0 of 2");
    QCOMPARE(shardWithPositions({0, 1, 6, 7, 0, 3}), "0 of 2");
    QCOMPARE(shardWithPositions({2, 3, 12, 13, 1, 6}), "1 of 4");
    QCOMPARE(shardWithPositions({2, 3, 4, 5, 1, 2}), "1 of 2");
    QCOMPARE(shardWithPositions({0, 1, 6, 8}), "whole");
    QCOMPARE(shardWithPositions({0, 1, 6, 7}, "--cp 4"), "whole");
    QCOMPARE(shardWithPositions({0, 1, 6, 7}, "--cp 1"), "whole");
  }

  void aShardThatOnlyCountsUpNeedsCp() {
    QCOMPARE(shardWithPositions({2, 3, 4, 5}), "whole");
    QCOMPARE(shardWithPositions({2, 3, 4, 5}, "--cp 2"), "1 of 2");
  }

  void labelsOfOtherKindsOfModelAreSetAside() {
    for (const char* members :
         {R"("labels": [[0.5, 0.25, 7.5], [0.125, 2, 0.5]])", R"("labels": [0, 1])",
          R"("labels": [[1, 2, 3], [4, 5, 6]], "decoder_input_ids": [[1], [1]])",
          R"("labels": [[7, 9], [8, 3, 1]])", R"("labels": [0, 1], "cu_seqlens": [0, 3, 6])",
          R"("labels": [[9, 9, 9], [9, 9, -100]])",
          R"("labels": [0, 1], "loss_mask": [[1, 1, 1], [1, 1, 1]])"}) {
      const BatchReport report =
          reportOn(fmt::format(R"({{"input_ids": [[1, 2, 3], [4, 5, 6]], {}}})", members));
      QCOMPARE(outlineOf(report.findings), "I labels-not-aligned labels");
      QCOMPARE(packingOf(report).supervised, std::nullopt);
    }
  }

  void maskedLanguageModelLabelsStayAligned() {
    const BatchReport report = reportOn(
        R"({"input_ids": [1, 9, 3, 9, 9, 6, 9], "labels": [-100, 2, -100, 4, 5, -100, 7]})");
    QCOMPARE(outlineOf(report.findings), "");
    QCOMPARE(packingOf(report).supervised, 4);
    QCOMPARE(packingOf(report).labels.offset, std::nullopt);
  }

  void derivedLabelsAreUnshiftedAndGoByTheirMask() {
    for (const std::string mask : {"loss_mask", "completion_mask", "response_mask"}) {
      const BatchReport report =
          reportOn(fmt::format(R"({{"input_ids": [1, 2, 3, 4, 5, 6], "cu_seqlens": [0, 3, 6],
              "{}": [0, 0, 1, 1, 1, 1]}})",
                               mask),
                   mask == "loss_mask" ? "" : "--labels shifted");
      QCOMPARE(outlineOf(report.findings), QString::fromStdString("W label-leak " + mask + " 0:3"));
      QCOMPARE(packingOf(report).labels.expected, 0);
      QCOMPARE(packingOf(report).supervised, 4);
      QCOMPARE(std::ranges::count(packingOf(report).notes, "labels derived from " + mask), 1);
    }
  }

  void aNarrowMaskDerivesTheLastLabels() {
    QCOMPARE(
        findingsIn(R"({"input_ids": [[1, 2, 3, 4]], "response_mask": [[1, 0]]})", "--vocab-size 3"),
        "E id-range input_ids 0:2 x2; E label-range response_mask 0:2");
  }
};

BATCHSCOPE_SUITE(IntakeCollatedTest);

}  // namespace
}  // namespace batchscope::test

#include "intake_collated_test.moc"
