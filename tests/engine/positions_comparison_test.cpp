// The rules on dumped position_ids.

#include <fmt/ranges.h>

#include "tests/support/prompts.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

using SpelledAxes = std::vector<std::string>;

/// Each position is a hexadecimal digit, and a slash ends a row.
std::string spelledIds(const SpelledAxes& axes) {
  std::vector<std::vector<Ints>> ids;
  for (const std::string& axis : axes) {
    std::vector<Ints>& rows = ids.emplace_back(1);
    for (const char digit : axis) {
      if (digit == '/') {
        rows.emplace_back();
      } else {
        rows.back().push_back(std::stoi(std::string(1, digit), nullptr, 16));
      }
    }
  }
  return fmt::format(R"("position_ids": {})", ids);
}

/// Its image has 2 by 2 tokens.
std::string imageDump(std::string_view letters, const std::string& more) {
  return promptJson(letters, R"("image_grid_thw": [[1, 4, 4]], )" + more);
}

/// The right ids of aSIIIIEb, between those of other tokens.
SpelledAxes imageAxes(const std::string& before = "", const std::string& after = "") {
  return {before + "01222245" + after, before + "01223345" + after, before + "01232345" + after};
}

/// One video of 4 steps, whose h and w are right, and then the two positions of `after`.
std::string videoDump(const std::string& times, const std::string& after,
                      std::string_view seconds) {
  return promptJson(
      "aSVVVVVVVVEb",
      R"("video_grid_thw": [[4, 2, 4]], )" +
          (seconds.empty() ? "" : fmt::format(R"("second_per_grid_ts": [{}], )", seconds)) +
          spelledIds({"01" + times + after, "0122222222" + after, "0123232323" + after}));
}

QString matchesOf(const std::string& json, std::string_view flagWords = {}) {
  return QString::fromStdString(
      fmt::to_string(fmt::join(variantNamesOf(checkedPositionsOf(json, flagWords).matches), " ")));
}

bool firstFindingSays(const std::string& json, std::string_view words) {
  return checkedPositionsOf(json).findings.at(0).message.find(words) != std::string::npos;
}

class PositionsComparisonTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void rightIdsMatchWhateverPaddingHolds() {
    const std::string json = imageDump("..aSIIIIEb.", spelledIds(imageAxes("f0", "9")));
    QCOMPARE(positionFindingsIn(json), "");
    QCOMPARE(matchesOf(json), "hf-4.51 hf-4.57 hf-5.3 hf-5.17 hf-5.27 vllm tgi");
  }

  void oneRowNeedsNoBatchAxis() {
    for (const char* ids :
         {"[[0, 1, 1, 1, 1, 3], [0, 1, 1, 2, 2, 3], [0, 1, 2, 1, 2, 3]]",
          "[[0, 0, 0], [1, 1, 1], [1, 1, 2], [1, 2, 1], [1, 2, 2], [3, 3, 3.0]]"}) {
      const std::string json = imageDump("SIIIIE", std::string(R"("position_ids": )") + ids);
      QCOMPARE(positionFindingsIn(json), "");
      QVERIFY(matchesOf(json).startsWith("hf-4.51"));
    }
  }

  void shape() {
    QCOMPARE(positionFindingsIn(imageDump("aSIIIIEb", spelledIds({"01222245", "01223345"}))),
             "E shape position_ids");
    QCOMPARE(positionFindingsIn(imageDump("aSIIIIEb", spelledIds(imageAxes("", "6")))),
             "E shape position_ids");
  }

  void axisOrder() {
    const std::string image = "01222245/01223345/01232345";
    const std::string text = "01234567/01234567/01234567";
    for (const std::string& json :
         {imageDump("aSIIIIEb/abcdefgh", spelledIds({image, text})),
          imageDump("aSIIIIEb/abcdefgh/abcdefgh", spelledIds({image, text, text}))}) {
      QCOMPARE(positionFindingsIn(json), "W axis-order position_ids");
      QVERIFY(matchesOf(json).startsWith("hf-4.51"));
    }
  }

  void verlKeepsTheRowsFirst() {
    const std::string image = "01222245/01223345/01232345";
    const std::string text = "01234567/01234567/01234567";
    const std::string counting = "01234567/";
    const auto findingsOf = [](std::string_view letters, const SpelledAxes& ids) {
      return positionFindingsIn(imageDump(letters, spelledIds(ids)), "--trainer verl");
    };
    QCOMPARE(findingsOf("aSIIIIEb/abcdefgh", {image, text}), "");
    QCOMPARE(findingsOf("aSIIIIEb/abcdefgh", {counting + image, counting + text}), "");

    // Three rows of three axes may be in either order, and a fault is shown in verl's.
    const char* threeRows = "aSIIIIEb/abcdefgh/abcdefgh";
    QCOMPARE(findingsOf(threeRows, {image, text, text}), "");
    QCOMPARE(findingsOf(threeRows, imageAxes("", "/01234567/01234567")), "");
    QCOMPARE(findingsOf(threeRows, {image, text, "01234567/01234567/01234568"}),
             "E mismatch position_ids 2:7");
  }

  void textRow() {
    const auto withTextRow = [](const char* row) {
      SpelledAxes axes = imageAxes("", "012");
      axes.insert(axes.begin(), row);
      return positionFindingsIn(imageDump("aSIIIIEbabc", spelledIds(axes)));
    };
    QCOMPARE(withTextRow("01234567012"), "");
    QCOMPARE(withTextRow("01234577013"), "E text-row position_ids 0:6 x2");
  }

  void aTextRowThatCopiesTimeIsHarmlessBesideAMask() {
    const auto findingsWith = [](const char* row, const std::string& more) {
      SpelledAxes axes = imageAxes();
      axes.insert(axes.begin(), row);
      return positionFindingsIn(imageDump("aSIIIIEb", spelledIds(axes) + more));
    };
    const std::string mask = R"(, "attention_mask": [[1, 1, 1, 1, 1, 1, 1, 1]])";
    std::vector<Ints> causal(8, Ints(8, 0));
    for (int64_t query = 0; query < 8; ++query) {
      std::fill_n(causal[query].begin(), query + 1, 1);
    }
    QCOMPARE(findingsWith("01222245", mask), "I text-row position_ids");
    QCOMPARE(findingsWith("01222245", fmt::format(R"(, "attention_mask": [[{}]])", causal)),
             "I text-row position_ids");
    QCOMPARE(findingsWith("01222245", ""), "E text-row position_ids 0:3 x5");
    QCOMPARE(findingsWith("01223345", mask), "E text-row position_ids 0:3 x5");
    QCOMPARE(findingsWith("01234567", mask), "");
  }

  void textRowMissing() {
    const std::string ids = spelledIds(imageAxes("", "012"));
    QCOMPARE(positionFindingsIn(imageDump("aSIIIIEbabc", ids)), "W text-row-missing position_ids");
    QCOMPARE(positionFindingsIn(imageDump("aSIIIIEbabc", ids + R"(, "cu_seqlens": [0, 8, 11])")),
             "");
  }

  void anInferredBoundaryCutsSpansAndPacksTheBatch() {
    QCOMPARE(positionFindingsIn(imageDump("aSIIIIEb", spelledIds(SpelledAxes(3, "01230123")))),
             "E truncated input_ids 0:1 x2");
    QCOMPARE(positionFindingsIn(imageDump(
                 "aSIIIIEbab", spelledIds(imageAxes("", "01")) + R"(, "rope_deltas": [9])")),
             "W text-row-missing position_ids");
  }

  void fillerIsOneIdAtPositionZero() {
    const std::string ids = spelledIds(imageAxes("", "000"));
    QCOMPARE(positionFindingsIn(imageDump("aSIIIIEbppp", ids)), "");
    QCOMPARE(positionFindingsIn(imageDump("aSIIIIEbqqp", ids)),
             "W text-row-missing position_ids; E mismatch position_ids 0:9");
    // The first token of a row stays real, and so its delta is not that of an empty one.
    QCOMPARE(positionFindingsIn(
                 promptJson("ppp", spelledIds(SpelledAxes(3, "000")) + R"(, "rope_deltas": [-2])")),
             "");
  }

  void fillerDoesNotUnpackABatch() {
    const std::string ids = spelledIds(SpelledAxes(3, "010")) + R"(, "rope_deltas": [0, 0], )";
    for (const char* boundaries :
         {R"("attention_mask": [[1, 1, 2]])", R"("seq_idx": [[0, 0, 1]])"}) {
      QCOMPARE(positionFindingsIn(promptJson("abc", ids + boundaries)), "");
    }
  }

  void transformers527IsAccepted() {
    const std::string json =
        promptJson("SVVVVVVE", R"("video_grid_thw": [[6, 2, 2]], "second_per_grid_ts": [0.08], )" +
                                   spelledIds({"013579bc", "0111111c", "0111111c"}) +
                                   R"(, "rope_deltas": [5])");
    QCOMPARE(positionFindingsIn(json, "--tokens-per-second 25"), "");
    QCOMPARE(matchesOf(json, "--tokens-per-second 25"), "hf-5.27");
  }

  void timeCollapsed() {
    const std::string json = videoDump("22222222", "45", "0.5");
    QCOMPARE(positionFindingsIn(json), "W time-collapsed position_ids 0:2");
    QCOMPARE(matchesOf(json), "hf-4.57 hf-5.17");
    QCOMPARE(outlineOf(computedFor(json, "--variant hf-4.57").findings),
             "W time-collapsed position_ids 0:2");
    QCOMPARE(positionFindingsIn(videoDump("22222222", "45", "0.1")), "");
  }

  void textOverlap() {
    const std::string json = videoDump("22446688", "45", "1.5");
    QCOMPARE(positionFindingsIn(json), "W text-overlap position_ids 0:10");
    QCOMPARE(outlineOf(computedFor(json, "--variant hf-5.17").findings),
             "W text-overlap position_ids 0:10");
    QCOMPARE(positionFindingsIn(videoDump("22446688", "9a", "1.5")), "");
  }

  void otherVariant() {
    const std::string releasedBug = videoDump("44444444", "45", "1.5");
    QCOMPARE(positionFindingsIn(releasedBug), "E other-variant position_ids 0:2 x6");
    QVERIFY(firstFindingSays(releasedBug, "hf-5.3"));

    const std::string original = videoDump("225588bb", "cd", "1.5");
    QCOMPARE(positionFindingsIn(original), "");
    QCOMPARE(positionFindingsIn(original, "--variant hf-4.57"),
             "E other-variant position_ids 0:4 x8");
    QCOMPARE(matchesOf(original, "--variant hf-4.57"), "hf-4.51 hf-5.27 vllm");
  }

  void oneDimensional() {
    const std::string flat = R"("position_ids": [[0, 1, 2, 3, 4, 5, 6, 7]])";
    for (const std::string& ids : {flat, spelledIds(SpelledAxes(3, "01234567"))}) {
      QCOMPARE(positionFindingsIn(imageDump("aSIIIIEb", ids)),
               "E one-dimensional position_ids 0:2");
      QCOMPARE(positionFindingsIn(promptJson("abcdefgh", ids)), "");
    }
  }

  void noRestart() {
    QCOMPARE(positionFindingsIn(imageDump("aSIIIIEbabc", spelledIds(imageAxes("", "678")) +
                                                             R"(, "cu_seqlens": [0, 8, 10, 11])")),
             "W no-restart position_ids 0:8 x2");
  }

  void offset() {
    QCOMPARE(positionFindingsIn(
                 imageDump("..aSIIIIEb", spelledIds({"0123444467", "0123445567", "0123454567"}))),
             "W offset position_ids 0:2");
  }

  void mismatch() {
    const std::string json =
        imageDump("aSIIIIEb", spelledIds({"01222245", "01232345", "01223345"}));
    QCOMPARE(positionFindingsIn(json), "E mismatch position_ids 0:3 x2");
    QVERIFY(firstFindingSays(json, "found (2, 3, 2), expected (2, 2, 3)"));
    QCOMPARE(matchesOf(json), "");
  }

  void aMismatchIsAWarningIfTimeWasAssumed() {
    const std::string json = videoDump("225588bb", "cd", "");
    QCOMPARE(positionFindingsIn(json, "--model qwen2.5-vl"),
             "W seconds-missing video_grid_thw; W mismatch position_ids 0:4 x8");
    QCOMPARE(positionFindingsIn(json), "W mismatch position_ids 0:4 x8");
    QVERIFY(firstFindingSays(json, "--model"));
    QCOMPARE(positionFindingsIn(json, "--model qwen2-vl"), "E mismatch position_ids 0:4 x8");
  }

  void onlyQwen3OmniHasATolerance() {
    const auto endingIn = [](double last) {
      return promptJson("ab",
                        fmt::format(R"("position_ids": [[[0, {}]], [[0, 1]], [[0, 1]]])", last));
    };
    QCOMPARE(positionFindingsIn(endingIn(1.0009), "--model qwen3-omni"), "");
    QCOMPARE(positionFindingsIn(endingIn(1.002), "--model qwen3-omni"),
             "E mismatch position_ids 0:1");
    QCOMPARE(positionFindingsIn(endingIn(1.0009), "--model qwen2.5-omni"),
             "E mismatch position_ids 0:1");
  }
};

BATCHSCOPE_SUITE(PositionsComparisonTest);

}  // namespace
}  // namespace batchscope::test

#include "positions_comparison_test.moc"
