// The rules that need no position_ids.

#include "tests/support/prompts.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

/// With that many image grids of two tokens each.
std::string withImages(std::string_view letters, int count, std::string_view more = {}) {
  const QStringList grids(count, "[1, 2, 4]");
  return promptJson(letters,
                    fmt::format(R"("image_grid_thw": [{}]{}{})", grids.join(", ").toStdString(),
                                more.empty() ? "" : ", ", more));
}

std::string twoVideosWith(std::string_view more) {
  return promptJson("SVVESVE", fmt::format(R"("video_grid_thw": [[2, 2, 2], [1, 2, 2]]{}{})",
                                           more.empty() ? "" : ", ", more));
}

class PositionsPromptRulesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void theyRunOnlyWithASignOfVision() {
    QVERIFY(!reportOn(promptJson("aSIIE", R"("position_ids": [[0, 1, 2, 3, 4]])"))
                 .summary<positions::PositionsSummary>());
    QVERIFY(reportOn(withImages("aSIIE", 1)).summary<positions::PositionsSummary>());
    QVERIFY(reportOn(promptJson("a"), "--model qwen2-vl").summary<positions::PositionsSummary>());
    QVERIFY(reportOn(promptJson("a", R"("position_ids": [[[0]], [[0]], [[0]]])"))
                .summary<positions::PositionsSummary>());
  }

  void theyJoinTheReportAndCanBeIgnored() {
    QCOMPARE(findingsIn(withImages("aSIE", 1)), "E token-count input_ids 0:2");
    QCOMPARE(findingsIn(withImages("aSIE", 1), "--ignore positions.token-count"), "");
  }

  void unsupported() {
    QCOMPARE(positionFindingsIn(withImages("abc", 1)), "I unsupported");
    const std::string audioInVideo = promptJson("SaVE", R"("video_grid_thw": [[1, 2, 2]])");
    QCOMPARE(positionFindingsIn(audioInVideo, "--model qwen2.5-omni"), "I unsupported");
    QCOMPARE(positionFindingsIn(audioInVideo, "--model qwen2.5-vl"), "");
  }

  void badGrid() {
    QCOMPARE(positionFindingsIn(promptJson("SE", R"("video_grid_thw": [[1, 2, -2]],
                 "image_grid_thw": [[1, 2, 2], [1, 3, 2], [0, 2, 2]])")),
             "E bad-grid image_grid_thw #1 x2; E bad-grid video_grid_thw #0");
    QCOMPARE(positionFindingsIn(twoVideosWith(""), "--model ernie-4.5-vl"),
             "E bad-grid video_grid_thw #1");
  }

  void badSeconds() {
    QCOMPARE(positionFindingsIn(twoVideosWith(R"("second_per_grid_ts": [1.0])")),
             "E bad-seconds second_per_grid_ts");
    QCOMPARE(positionFindingsIn(twoVideosWith(R"("second_per_grid_ts": [0.0, -1.0])")),
             "E bad-seconds second_per_grid_ts #1");
    // The first is not finite in binary32.
    QCOMPARE(positionFindingsIn(twoVideosWith(R"("video_second_per_grid": [1e300, NaN])")),
             "E bad-seconds video_second_per_grid #0 x2");
    QCOMPARE(
        positionFindingsIn(twoVideosWith(R"("second_per_grid_ts": [-1.0])"), "--model qwen2-vl"),
        "");
  }

  void secondsMissing() {
    QCOMPARE(positionFindingsIn(twoVideosWith(""), "--model qwen2.5-vl"),
             "W seconds-missing video_grid_thw");
    QCOMPARE(positionFindingsIn(twoVideosWith(""), "--model qwen2-vl"), "");
  }

  void truncated() {
    QCOMPARE(positionFindingsIn(withImages("abcd/aSI.", 1)), "E truncated input_ids 1:1");
    QCOMPARE(positionFindingsIn(withImages(".IEaS", 1)), "E truncated input_ids 0:2 x2");
    QCOMPARE(positionFindingsIn(withImages("aSIIEb", 1, R"("cu_seqlens": [0, 3, 6])")),
             "E truncated input_ids 0:1 x2");
  }

  void unmatchedMarker() {
    QCOMPARE(positionFindingsIn(withImages("aSSIIEEb", 1)), "W unmatched-marker input_ids 0:1 x2");
  }

  void emptySpan() {
    QCOMPARE(positionFindingsIn(withImages("SIIESE", 2)), "E empty-span input_ids 0:4");
    QCOMPARE(positionFindingsIn(withImages("aSESE", 1)), "E empty-span input_ids 0:1 x2");
    QCOMPARE(positionFindingsIn(withImages("aSE.", 1)), "E empty-span input_ids 0:1");
  }

  void aCompactPromptIsOnlyAWarningToCheck() {
    const std::string compact = withImages("aSESE", 2);
    QCOMPARE(positionFindingsIn(compact), "W empty-span input_ids 0:1 x2");
    QVERIFY(checkedPositionsOf(compact).findings.at(0).message.find("--expand") !=
            std::string::npos);
    QCOMPARE(positionFindingsIn(compact, "--expand true"), "");
    QCOMPARE(outlineOf(computedFor(compact).findings), "E empty-span input_ids 0:1 x2");
  }

  void strayPlaceholder() {
    QCOMPARE(positionFindingsIn(withImages("aIIbSIIEV", 2)),
             "E stray-placeholder input_ids 0:1 x2");
  }

  void tokenCount() {
    QCOMPARE(positionFindingsIn(withImages("SIIE..../SIESIIIE", 3)),
             "E token-count input_ids 1:1 x2");
  }

  void gridMissing() {
    QCOMPARE(positionFindingsIn(withImages("SIIESIESVE", 1)), "E grid-missing input_ids 0:5 x2");
  }

  void gridUnused() {
    QCOMPARE(positionFindingsIn(withImages("SIIE", 3)), "E grid-unused image_grid_thw #1 x2");
    QCOMPARE(positionFindingsIn(promptJson("SVE", R"("video_grid_thw": [[2, 2, 2]])"),
                                "--model qwen3-vl"),
             "E grid-unused video_grid_thw #0");
  }

  void aMaskedDummyImageMayLeaveItsGridUnused() {
    const std::string mask = R"("attention_mask": [[1, 0, 0, 0, 0]])";
    QCOMPARE(positionFindingsIn(withImages("aSIIE", 1, mask)), "");
    QCOMPARE(positionFindingsIn(withImages("aSVVE", 1, mask)), "E grid-unused image_grid_thw #0");
  }

  void eachMaskedDummyNeedsAPlaceholder() {
    const std::string mask = R"("attention_mask": [[1, 0, 0, 0, 0]])";
    QCOMPARE(positionFindingsIn(withImages("aSIIE", 2, mask)), "");
    QCOMPARE(positionFindingsIn(withImages("aSIIE", 3, mask)),
             "E grid-unused image_grid_thw #0 x3");
  }

  void pixelRows() {
    const auto withPixels = [](std::string_view pixels) {
      return positionFindingsIn(
          promptJson("SIE", fmt::format(R"("image_grid_thw": [[1, 2, 2]], {})", pixels)));
    };
    QCOMPARE(withPixels(R"("pixel_values": [[0.5], [0.5], [0.5], [0.5]])"), "");
    QCOMPARE(withPixels(R"("pixel_values": [[[0.5]]])"), "");
    QCOMPARE(withPixels(R"("pixel_values": [[0.5]], "pixel_values_videos": [[0.5]])"),
             "E pixel-rows pixel_values; E pixel-rows pixel_values_videos");
  }

  void tokenTypes() {
    QCOMPARE(
        positionFindingsIn(withImages(".aSIIE", 1, R"("mm_token_type_ids": [[2, 3, 0, 1, 1, 0]])")),
        "");
    QCOMPARE(
        positionFindingsIn(withImages(".aSIIE", 1, R"("mm_token_type_ids": [[0, 0, 0, 1, 2, 1]])")),
        "E token-types mm_token_type_ids 0:4 x2");
  }

  void tokenTypesHaveTheShapeOfTheIdsUnlessThoseAreAPart() {
    const auto withTypes = [](std::string_view types, std::string_view more = {}) {
      return positionFindingsIn(
          withImages("SIIE", 1, fmt::format(R"("mm_token_type_ids": [[{}]]{})", types, more)));
    };
    QCOMPARE(withTypes("0, 1, 1"), "E token-types mm_token_type_ids");
    QCOMPARE(withTypes("0, 1, 1, 0, 0"), "E token-types mm_token_type_ids");
    QCOMPARE(withTypes("0, 1, 1",
                       R"(, "position_ids": [[[0, 1, 1, 3]], [[0, 1, 1, 3]], [[0, 1, 2, 3]]])"),
             "W token-types mm_token_type_ids");
    QCOMPARE(withTypes("0, 0, 1, 1, 0", R"(, "cache_position": [1, 2, 3, 4])"), "");
    QCOMPARE(withTypes("0, 1, 1, 0, 0, 0, 0, 0"), "");
  }

  void deltas() {
    const auto withDeltas = [](std::string_view deltas) {
      return positionFindingsIn(withImages("..SIIE/abcde.", 1, deltas));
    };
    // One is counted from the row's width, and the other from its real tokens.
    QCOMPARE(withDeltas(R"("rope_deltas": [[-2], [0]])"), "");
    QCOMPARE(withDeltas(R"("rope_deltas": [[0.005], [-1.02]])"), "E deltas rope_deltas #1");
    QCOMPARE(withDeltas(R"("mrope_position_deltas": [0])"), "E deltas mrope_position_deltas");
    QCOMPARE(
        positionFindingsIn(withImages("SIIE", 1, R"("rope_deltas": [9], "cu_seqlens": [0, 4])")),
        "");
    QCOMPARE(positionFindingsIn(twoVideosWith(R"("rope_deltas": [9])")), "W deltas rope_deltas #0");
  }

  void anErrorEndsTheStages() {
    QCOMPARE(positionFindingsIn(withImages("SIEaS", 2, R"("rope_deltas": [9])")),
             "E truncated input_ids 0:4");
    QCOMPARE(positionFindingsIn(withImages("SIESa", 1, R"("rope_deltas": [9])")),
             "W unmatched-marker input_ids 0:3; E token-count input_ids 0:1");
  }
};

BATCHSCOPE_SUITE(PositionsPromptRulesTest);

}  // namespace
}  // namespace batchscope::test

#include "positions_prompt_rules_test.moc"
