#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include "tests/support/prompts.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

std::string workedVideo() {
  return promptJson("aSVVVVVVVVEb",
                    R"("video_grid_thw": [[4, 2, 4]], "second_per_grid_ts": [1.5])");
}

std::string workedCompactPrompt() {
  return promptJson("aSEaSEa", R"("image_grid_thw": [[1, 6, 2], [1, 2, 4]])");
}

Ints deltasOf(const positions::ComputedPositions& computed) {
  return intsOf(tensorIn(computed.tensors, "mrope_position_deltas"));
}

QJsonObject parsedObject(const std::string& json) {
  return QJsonDocument::fromJson(QByteArray::fromStdString(json)).object();
}

QString frequencyAxesWith(std::string_view flagWords) {
  return parsedObject(computedFor(promptJson("a"), flagWords).toJson())
      .value("frequency_axes")
      .toString();
}

class PositionsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void theVariantsDisagreeOnAVideo() {
    for (const auto& [variant, times, delta] :
         {std::tuple{"hf-4.51", "0 1 2 2 5 5 8 8 11 11 12 13", 2},
          {"hf-5.27", "0 1 2 2 5 5 8 8 11 11 12 13", 2},
          {"vllm", "0 1 2 2 5 5 8 8 11 11 12 13", 2},
          {"hf-4.57", "0 1 2 2 4 4 6 6 8 8 9 10", -1},
          {"hf-5.17", "0 1 2 2 4 4 6 6 8 8 4 5", -3},
          {"hf-5.3", "0 1 4 4 4 4 4 4 4 4 4 5", -6}}) {
      const auto computed = computedFor(workedVideo(), std::string("--variant ") + variant);
      QCOMPARE(axisOf(computed, 0), times);
      QCOMPARE(axisOf(computed, 1).section(' ', 2, 9), "2 2 2 2 2 2 2 2");
      QCOMPARE(axisOf(computed, 2).section(' ', 2, 9), "2 3 2 3 2 3 2 3");
      QCOMPARE(deltasOf(computed), Ints{delta});
    }
    QCOMPARE(variantNamesOf(computedFor(workedVideo()).sameAs),
             (std::vector<std::string>{"hf-4.51", "hf-5.27", "vllm"}));
  }

  void vllmAloneScalesTimeInBinary64() {
    const std::string json =
        promptJson("SVVE", R"("video_grid_thw": [[2, 2, 2]], "second_per_grid_ts": [0.7])");
    QCOMPARE(axisOf(computedFor(json, "--tokens-per-second 10"), 0), "0 1 8 9");
    QCOMPARE(axisOf(computedFor(json, "--tokens-per-second 10 --variant vllm"), 0), "0 1 7 8");
  }

  void transformers527MultipliesTheSecondsByTheRateFirst() {
    const std::string json =
        promptJson("SVVVVVVE", R"("video_grid_thw": [[6, 2, 2]], "second_per_grid_ts": [0.08])");
    const auto timesUnder = [&json](const std::string& variant) {
      return axisOf(computedFor(json, "--tokens-per-second 25 --variant " + variant), 0);
    };
    QCOMPARE(timesUnder("hf-5.27"), "0 1 3 5 7 9 11 12");
    QCOMPARE(timesUnder("hf-4.51"), "0 1 3 5 7 9 10 11");
    QCOMPARE(timesUnder("vllm"), "0 1 2 4 6 8 10 11");
  }

  void qwen3OmniKeepsFractions() {
    const std::string json =
        promptJson("SVVEa", R"("video_grid_thw": [[2, 2, 2]], "video_second_per_grid": [0.5])");
    QCOMPARE(axisOf(computedFor(json, "--model qwen3-omni"), 0), "0 1 7.5 8.5 9.5");
  }

  void aCompactPromptIsExpanded() {
    for (const auto& [flagWords, heights] : {std::pair{"--variant tgi", "0 1 2 3 4 3 4 5 6 6 8 9"},
                                             {"--variant tgi-kernel", "0 0 2 3 4 3 3 3 6 6 8 9"},
                                             {"--expand true", "0 1 2 3 4 5 6 7 8 8 10 11"}}) {
      const auto computed = computedFor(workedCompactPrompt(), flagWords);
      QCOMPARE(axisOf(computed, 1), heights);
      QCOMPARE(intsOf(tensorIn(computed.tensors, "input_ids")),
               intsOf(tensorIn(dumpOfJson(promptJson("aSIIIEaSIIEa")), "input_ids")));
    }
  }

  void aSpanWithNoGridLeftStaysAsItIs() {
    const auto computed =
        computedFor(promptJson("SESE", R"("image_grid_thw": [[1, 2, 4]])"), "--expand true");
    QCOMPARE(outlineOf(computed.findings), "E empty-span input_ids 0:4");
    QVERIFY(computed.tensors.empty());
  }

  void eachPatternGivesItsFrequencyAxes() {
    QCOMPARE(frequencyAxesWith("--model qwen2-vl"),
             QString(16, 't') + QString(24, 'h') + QString(24, 'w'));
    QCOMPARE(frequencyAxesWith("--model qwen3-vl"), QString("thw").repeated(20) + "tttt");
    QCOMPARE(frequencyAxesWith("--model qwen3.5"), QString("thw").repeated(10) + "th");
    QCOMPARE(frequencyAxesWith("--model ernie-4.5-vl"),
             QString("hw").repeated(22) + QString(20, 't'));
    QCOMPARE(frequencyAxesWith("--model glm-4v --mrope-section 1,2,3"), "thhwww");
    QCOMPARE(frequencyAxesWith("--model qwen3-vl --mrope-section 5,1,2"), "thwttwtt");
    QCOMPARE(frequencyAxesWith("--model ernie-4.5-vl --mrope-section 1,2,3"), "hwhttt");
  }

  void segmentsAreListedByColumn() {
    const std::string json = promptJson("......ab/.SVESVEa", R"("video_grid_thw": [[2, 2, 2]])");
    const QJsonArray segments =
        parsedObject(computedFor(json).toJson()).value("segments").toArray();
    QCOMPARE(segments.size(), 6);
    QCOMPARE(segments[0].toObject(), parsedObject(R"({"row": 0, "sequence": 0, "kind": "text",
        "begin": 6, "end": 8, "first": [0, 0, 0], "last": [1, 1, 1]})"));
    QCOMPARE(segments[4].toObject(), parsedObject(R"({"row": 1, "sequence": 1, "kind": "video",
        "begin": 5, "end": 6, "first": [4, 4, 4], "last": [4, 4, 4],
        "grid_index": 0, "grid": [2, 2, 2], "frame": 1})"));
  }

  void eachWayOfMarkingPaddingAndBoundariesIsRead() {
    for (
        const char* boundaries :
        {R"("attention_mask": [[1, 1, 0, 2, 2, 2]])",
         R"("seq_idx": [[0, 0, 0, 1, 1, 1]], "attention_mask": [[1, 1, 0, 1, 1, 1]])",
         R"("cu_seqlens": [[0, 2, 5, -1]], "cu_seqlens_padded": [[0, 3, 6, -1]])",
         R"("cu_seqlens": [0, 3, 6], "seq_lens": [2, 3])",
         R"("cu_seqlens_q": [0, 3, 6], "padding_mask": [[false, false, true, false, false, false]])"}) {
      QCOMPARE(axisOf(computedFor(promptJson("abcdef", boundaries), "--variant vllm"), 0),
               "0 1 0 0 1 2");
    }
    QCOMPARE(axisOf(computedFor(promptJson("abcde", R"("attention_mask": [0, 2, 5])")), 0),
             "0 1 0 1 2");
  }

  void dumpedIdsAreIgnored() {
    const auto computed = computedFor(
        promptJson("abcc", R"("position_ids": [[[0, 1, 0, 0]], [[0, 1, 0, 0]], [[0, 1, 0, 0]]])"));
    QCOMPARE(axisOf(computed, 0), "0 1 2 3");
    QCOMPARE(axisOf(computedFor(promptJson("abcd", R"("position_ids": [[0, 1, 0, 1]])")), 0),
             "0 1 2 3");
  }

  void gridsAndSecondsOfEachRowAreJoined() {
    const auto computed = computedFor(promptJson("SVVESIE/SVVE...", R"("multi_modal_inputs": [
        {"video_grid_thw": [[2, 2, 2]], "second_per_grid_ts": [1.0], "image_grid_thw": [[1, 2, 2]]},
        {"video_grid_thw": [[2, 2, 2]], "second_per_grid_ts": [2.0]}])"));
    QCOMPARE(axisOf(computed, 0), "0 1 3 4 5 6 7 0 1 5 6 1 1 1");

    const Dump list =
        dumpOf({{"input_ids", tensorIn(dumpOfJson(promptJson("SIESIIE")), "input_ids")},
                {"image_grid_thw.0", tensorOf({3}, {1, 2, 2})},
                {"image_grid_thw.1", tensorOf({3}, {1, 4, 2})}});
    QCOMPARE(axisOf(computedFor(list), 1), "0 1 2 3 4 5 6");
  }

  void flagsThatDoNotFitAreRefused() {
    const std::string text = promptJson("ab");
    VERIFY_REFUSED(computedFor(text, "--model llava"), "llava");
    VERIFY_REFUSED(computedFor(text, "--variant hf-9"), "hf-9");
    VERIFY_REFUSED(computedFor(text, "--variant omni"), "omni", "qwen2-vl");
    VERIFY_REFUSED(computedFor(text, "--model qwen3-vl --variant tgi"), "tgi", "qwen3-vl");
    VERIFY_REFUSED(computedFor(text, "--model qwen3-omni --variant vllm"), "vllm");
    VERIFY_REFUSED(computedFor(text, "--variant tgi --text-row true"), "--text-row");
    VERIFY_REFUSED(computedFor(text, "--mrope-section 1,2"), "--mrope-section");
    VERIFY_REFUSED(computedFor(text, "--merge-size 0"), "--merge-size");
    VERIFY_REFUSED(computedFor(text, "--tokens-per-second 0"), "--tokens-per-second");
  }

  void tensorsThatDoNotFitAreRefused() {
    for (const auto& [tensors, name] :
         {std::pair{R"("image_grid_thw": [[1, 2]])", "image_grid_thw"},
          {R"("video_grid_thw": [[1.5, 2, 2]])", "video_grid_thw"},
          {R"("attention_mask": [[1, 1]])", "attention_mask"},
          {R"("cu_seqlens": [1, 3])", "cu_seqlens"},
          {R"("cu_seqlens": [0, 2, 1, 3])", "cu_seqlens"},
          {R"("cu_seqlens": [0, 4])", "cu_seqlens"},
          {R"("cu_seqlens": [0, 2, 3], "cu_seqlens_padded": [0, 1, 3])", "cu_seqlens_padded"}}) {
      const std::string json = promptJson("abc", tensors);
      VERIFY_REFUSED(computedFor(json, "--model qwen2-vl"), name);
      QCOMPARE(positionFindingsIn(json, "--model qwen2-vl"), "W unsupported");
    }
    VERIFY_REFUSED(computedFor(promptJson("ab/cd", R"("cu_seqlens": [0, 2])")), "cu_seqlens");
    VERIFY_REFUSED(computedFor(R"({"labels": [[1, 2]]})"), "input_ids");
  }

  void onlyOneWholeSequenceIsExpanded() {
    for (const std::string& json :
         {promptJson("ab/cd"), promptJson("ab."), promptJson("ab", R"("cu_seqlens": [0, 2])")}) {
      VERIFY_REFUSED(computedFor(json, "--expand true"), "--expand");
    }
    const std::string video = promptJson("SVE", R"("video_grid_thw": [[2, 2, 2]])");
    VERIFY_REFUSED(computedFor(video, "--variant tgi"), "tgi", "video_grid_thw");
    VERIFY_REFUSED(computedFor(video, "--expand true --model qwen3-vl"), "--expand", "qwen3-vl");
    const std::string huge = promptJson("SE", R"("image_grid_thw": [[1, 32768, 32768]])");
    VERIFY_REFUSED(computedFor(huge, "--expand true"), "268435456");
  }
};

BATCHSCOPE_SUITE(PositionsTest);

}  // namespace
}  // namespace batchscope::test

#include "positions_test.moc"
