#include "tests/support/builders.h"
#include "tests/support/checking.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

constexpr std::string_view twoRows =
    R"("input_ids": [[21, 35, 17, 48, 52, 66], [71, 13, 94, 25, 38, 44]])";
constexpr std::string_view theirCopy = "[[21, 35, 17, 48, 52, 66], [71, 13, 94, 25, 38, 44]]";

std::string rowsWith(std::string_view more) {
  return fmt::format("{{{}, {}}}", twoRows, more);
}

std::string labelledRowsWith(std::string_view more) {
  return rowsWith(fmt::format(R"("labels": {}, {})", theirCopy, more));
}

std::string verdictOn(const std::string& json, std::string_view flagWords = {}) {
  const BatchReport report = reportOn(json, flagWords);
  return verdictText(report.findings, report.coverage());
}

QStringList uncheckedOn(const std::string& json) {
  QStringList rules;
  for (const Unchecked& unchecked : reportOn(json).unchecked) {
    rules << QString::fromStdString(shortIdOf(*unchecked.rule));
  }
  return rules;
}

class UnreadTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void aRoleThatCannotBeUsedIsAnError_data() {
    QTest::addColumn<QString>("field");
    QTest::addColumn<QString>("findings");
    const auto row = [](const char* name, const char* field, const char* findings) {
      QTest::newRow(name) << field << findings;
    };
    row("a null", R"("labels": [[21, null, 17, 48, 52, 66], [71, 13, 94, 25, 38, 44]])",
        "E unusable labels");
    row("a text", R"("labels": [[21, "n/a", 17, 48, 52, 66], [71, 13, 94, 25, 38, 44]])",
        "E unusable labels");
    row("a fraction", R"("labels": [[21, 34.5, 17, 48, 52, 66], [71, 13, 94, 25, 38, 44]])",
        "E unusable labels");
    row("a NaN", R"("labels": [[21, NaN, 17, 48, 52, 66], [71, 13, 94, 25, 38, 44]])",
        "E unusable labels");
    row("a missing row", R"("labels": [null, [71, 13, 94, 25, 38, 44]])", "E unusable labels");
    row("a printed list", R"("labels": "[[21, 35, 17], [71, 13, 94]]")", "E unusable labels");
    row("quoted numbers", R"("labels": [["21", "35"], ["71", "13"]])", "E unusable labels");
    row("unpadded rows", R"("labels": [[21, 35, 17, 48], [71, 13, 94, 25, 38, 44]])",
        "E unusable labels");
    row("a column short", R"("labels": [[21, 35, 17, 48, 52], [71, 13, 94, 25, 38]])",
        "E shape labels");
    row("a row short", R"("labels": [[21, 35, 17, 48, 52, 66]])", "E shape labels");
    row("flat", R"("labels": [21, 35, 17, 48, 52, 66, 71, 13, 94, 25, 38, 44])", "E shape labels");
    row("an odd name", R"("labels\u00a0": [[1]])", "E unusable labels\u00a0");
    row("a repeated key", R"("input_ids": [[1]])", "E unusable input_ids#2");
    row("a narrow mask", R"("attention_mask": [[1, 1, 1], [1, 1, 1]])", "E shape attention_mask");
    row("a ragged mask", R"("attention_mask": [[1, 1, 1], [1, 1]])", "E unusable attention_mask");
    row("a wide loss mask", R"("loss_mask": [[1, 1, 1, 1, 1, 1, 1], [1, 1, 1, 1, 1, 1, 1]])",
        "E shape loss_mask");
    row("a wide mask where the loss is masked",
        R"("loss_mask": [[0, 1, 1, 1, 1, 1], [0, 1, 1, 1, 1, 1]], )"
        R"("attention_mask": [[1, 1, 1, 1, 1, 1, 1, 1], [1, 1, 1, 1, 1, 1, 1, 1]])",
        "E shape attention_mask");
    for (const char* mask : {"loss_mask", "completion_mask", "response_mask", "assistant_masks"}) {
      QTest::addRow("-100 in %s", mask)
          << QString(R"("%1": [[-100, -100, 1, 1, 1, 1], [-100, 1, 1, 1, 1, 1]])").arg(mask)
          << QString("E unusable %1").arg(mask);
    }
    row("narrow positions", R"("position_ids": [[0, 1, 2], [0, 1, 2]])", "E shape position_ids");
    row("offsets with a hole", R"("cu_seqlens": [0, null, 12])", "E unusable cu_seqlens");
    row("a mask that is an object", R"("attention_mask": {"blocks": [1, 2]})",
        "W unjudged attention_mask");
  }

  void aRoleThatCannotBeUsedIsAnError() {
    QFETCH(const QString, field);
    QFETCH(const QString, findings);
    QCOMPARE(findingsIn(rowsWith(field.toStdString())), findings);
  }

  void whatTrainersRightlyStoreRaisesNoAlarm() {
    for (const char* field :
         {R"("attention_mask": null, "position_ids": null)", R"("attention_mask": [1, 1])",
          R"("position_ids": [[0, 1, 2, 3, 4, 5]])", R"("config": {"attention_mask": "causal"})",
          R"("tokens": ["EU", "rejects"])",
          R"("token_type_ids": [[0, 0, 0, 1, 1, 1], [0, 0, 1, 1, 1, 1]])"}) {
      QCOMPARE(findingsIn(labelledRowsWith(field)), "");
    }
    for (const char* labels :
         {R"("labels": ["cat", "dog"])", R"("labels": [0, 1])", R"("labels": [[3, 9], [4, 8]])"}) {
      QCOMPARE(findingsIn(rowsWith(labels)), "I labels-not-aligned labels");
    }
  }

  void whatCanBeReadIsJudged() {
    QCOMPARE(
        findingsIn(rowsWith(R"("labels": [[21.0, 35, 17, -5, 52, 66], [71, 13, 94, 25, 38, 44]])")),
        "E label-range labels 0:3");
    QCOMPARE(findingsIn(labelledRowsWith(R"("position_ids": [0, 1, 2, 3, 4, 7])")),
             "E position-break position_ids 0:5 x2");
    QCOMPARE(packingOf(reportOn(rowsWith(R"("loss_mask": [[0, 1, 1], [1, 1, 1]])"))).supervised, 5);
    QCOMPARE(
        packingOf(
            reportOn(R"({"input_ids": [[5, 6, 7, 8], [9, 3, 4]], "loss_mask": [[1, 1], [1]]})"))
            .supervised,
        3);

    const Dump listOfRows = dumpOf({{"input_ids.0", tensorOf({3}, {5, 6, 7})},
                                    {"input_ids.1", tensorOf({3}, {8, 9, 0})},
                                    {"attention_mask", tensorOf({2, 3}, {1, 1, 1, 1, 1, 0})}});
    QCOMPARE(packingOf(reportOn(listOfRows)).tokens, 5);
  }

  void anAnswersOwnMaskMustFitIt() {
    QCOMPARE(
        findingsIn(
            R"({"prompt_ids": [[5, 6]], "completion_ids": [[7, 8, 9]], "completion_mask": [[1, 1]]})"),
        "E unusable completion_mask");
  }

  void aFractionInAnAnswerIsNotRoundedAway() {
    QCOMPARE(findingsIn(R"({"prompt_ids": [[5, 6]], "chosen_ids": [[7, 8.5]], )"
                        R"("rejected_ids": [[9, 4]]})"),
             "E unusable chosen_ids");
  }

  void anOddLineIsReportedByItsNumberAndTheOthersAreChecked_data() {
    QTest::addColumn<QString>("line");
    QTest::addColumn<QString>("words");
    const auto row = [](const char* line, const char* words) {
      QTest::newRow(line) << line << words;
    };
    row(R"({"input_ids": [5, 6, 7], "labels": [5, 6)", "not valid JSON");
    row(R"({"input_ids": [5, 6, 7]})", "no list of labels");
    row(R"({"input_ids": [5, 6, 7], "labels": null})", "labels is null");
    row(R"({"input_ids": [5, 6, 7], "labels": [5, null, 7]})", "labels[1] is null");
    row(R"({"input_ids": [5, 6, 7], "labels": [5, 6]})", "labels has the shape [2]");
    row(R"({"input_ids": [5, 6, 7], "labels": [6, 7]})", "labels has the shape [2]");
    row(R"({"input_ids": [5, 6, 7], "labels": [5, 6.0, 7]})", "float");
    row(R"({"input_ids": "567", "labels": [5, 6, 7]})", "input_ids is the text");
    row(R"({"text": "not tokenized"})", "no list of input_ids");
  }

  void anOddLineIsReportedByItsNumberAndTheOthersAreChecked() {
    QFETCH(const QString, line);
    QFETCH(const QString, words);
    const Scratch scratch;
    const std::string text = R"({"input_ids": [21, 35, 17, 48], "labels": [21, 35, 17, 48]})"
                             "\r\n\r\n" +
                             line.toStdString() +
                             "\r\n"
                             R"({"input_ids": [71, 13, 94, 25], "labels": [71, 13, -5, 25]})";
    const BatchReport report = reportOn(readContent(scratch, text, "samples.jsonl"));
    QCOMPARE(report.findings.size(), 2);
    const QString message = QString::fromStdString(report.findings[0].message);
    QVERIFY2(message.startsWith("line 3: ") && message.contains(words), qPrintable(message));
    QCOMPARE(outlineOf({report.findings[1]}), "E label-range labels 2:2");
  }

  void soundLinesThatDifferAreAllChecked() {
    const auto findingsWith = [](std::string_view line) {
      const Scratch scratch;
      const std::string usual =
          R"({"input_ids": [21, 35, 17, 2], "labels": [21, 35, 17, 2], )"
          R"("attention_mask": [1, 1, 1, 1], "completion_mask": [1, 1, 1, 1]})";
      return findingsIn(
          readContent(scratch, fmt::format("{0}\n{0}\n{1}\n", usual, line), "samples.jsonl"));
    };
    QCOMPARE(
        findingsWith(R"({"input_ids": [5, 6, 7], "labels": [5, -6, 7], "completion_mask": null})"),
        "E label-range labels 2:1");
    QCOMPARE(
        findingsWith(
            R"({"input_ids": [5, 6], "labels": [5, 6], "tokens": [5, 6], "position_ids": [0, 1]})"),
        "");
    // A target of its own length shows that all lines are for a seq2seq model.
    const Scratch scratch;
    QCOMPARE(findingsIn(readContent(scratch,
                                    R"({"input_ids": [5, 6, 7, 2], "labels": [5, 7, 2]})"
                                    "\n"
                                    R"({"input_ids": [5, 6, 8, 2], "labels": [5, 6, 9, 2]})",
                                    "targets.jsonl")),
             "I labels-not-aligned labels");
  }

  void oneShortTargetAmongMaskedPromptsIsNoSeq2seq() {
    const Scratch scratch;
    QCOMPARE(findingsIn(readContent(scratch,
                                    R"({"input_ids": [5, 6, 7, 2], "labels": [5, 7, 2]})"
                                    "\n"
                                    R"({"input_ids": [5, 6, 8, 2], "labels": [-100, 6, -8, 2]})",
                                    "prompts.jsonl")),
             "E unusable; E label-range labels 1:2");
  }

  void tensorsThatOnlyLookAlikeAreLeftInPeace() {
    QCOMPARE(findingsIn(rowsWith(R"("word_ids": [[0, 1, 2, 3, 4, 5], [0, 1, 2, 3, 4, 5]])")), "");
    QCOMPARE(findingsIn(rowsWith(R"("frame_indices": [0, 4, 8, 12])")), "");
    QCOMPARE(findingsIn(rowsWith(fmt::format(R"("rejected": {})", theirCopy))), "");
    QCOMPARE(findingsIn(fmt::format(R"({{"input_id": {0}, "labels": {0}}})", theirCopy)),
             "W unjudged input_id");
  }

  void aTensorThatLooksLikeAnEmptyRoleNamesItsMap_data() {
    QTest::addColumn<QString>("field");
    QTest::addColumn<QString>("mapping");
    const auto row = [](const char* field, const char* mapping) {
      QTest::newRow(mapping) << field << mapping;
    };
    row(R"("gold": [[-100, -100, 17, 48, 52, 66], [-100, -100, 94, 25, 38, 44]])", "labels=gold");
    row(R"("y": [[35, 17, 48, 52, 66, -1], [13, 94, 25, 38, 44, -1]])", "shift_labels=y");
    row(R"("pos": [[0, 1, 2, 0, 1, 2], [0, 1, 2, 3, 4, 5]])", "position_ids=pos");
    row(R"("bounds": [0, 3, 6, 12])", "cu_seq_lens_q=bounds");
  }

  void aTensorThatLooksLikeAnEmptyRoleNamesItsMap() {
    QFETCH(const QString, field);
    QFETCH(const QString, mapping);
    const std::string json = rowsWith(field.toStdString());
    const BatchReport report = reportOn(json);
    QCOMPARE(outlineOf(report.findings), "W unjudged " + mapping.section('=', 1));
    QVERIFY(report.findings[0].message.ends_with("--map " + mapping.toStdString()));
    const BatchReport cured = reportOn(json, "--map " + mapping.toStdString());
    QVERIFY(!outlineOf(cured.findings).contains("unjudged"));
    QVERIFY(cured.unused.empty());
  }

  void otherIdsAreNoLabels() {
    const BatchReport report =
        reportOn(rowsWith(fmt::format(R"("ref_input_ids": {}, "rewards": [0.5, 1.5])", theirCopy)));
    QCOMPARE(outlineOf(report.findings), "");
    QCOMPARE(report.unused, (std::vector<std::string>{"ref_input_ids", "rewards"}));
  }

  void theVerdictSaysWhatWasJudged() {
    QCOMPARE(verdictOn(rowsWith(R"("step": 1)")), "no labels in this dump");
    QCOMPARE(verdictOn(labelledRowsWith(R"("pad_token_id": 0)")),
             "no findings in labels and padding");
    QCOMPARE(verdictOn(rowsWith(R"("labels": [0, 1])")), "1 note; labels not judged");
    const std::string packed =
        R"("input_ids": [[21, 35, 17, 48, 52, 66]], "position_ids": [[0, 1, 2, 0, 1, 2]])";
    QCOMPARE(verdictOn("{" + packed + "}"),
             "no labels in this dump; no findings in boundaries and positions");
    QCOMPARE(verdictOn("{" + packed + R"(, "labels": [[-100, 35, 17, -100, 52, 66]]})"),
             "no findings in labels, boundaries and positions");
  }

  void rulesThatCannotApplyAreNotListedAsUnchecked() {
    QCOMPARE(uncheckedOn(labelledRowsWith(R"("step": 1)")),
             (QStringList{"cp-divisible", "total-divisible", "id-range", "label-range",
                          "double-bos", "eos-masked"}));
    QVERIFY(uncheckedOn(labelledRowsWith(R"("pixel_values": [[0.5, 0.5]])"))
                .contains("placeholder-supervised"));
    QVERIFY(uncheckedOn(labelledRowsWith(R"("cu_seq_lens_q": [0, 6, 12])"))
                .contains("position-not-reset"));
  }

  void aBatchWithoutTokensIsAnError() {
    QCOMPARE(findingsIn(dumpOf({{"input_ids", tensorOf({0, 12}, {})}})), "E empty");
    QCOMPARE(findingsIn(R"({"input_ids": [[], []]})"), "E empty");
    QCOMPARE(findingsIn(R"({"input_ids": [[5, 6]], "attention_mask": [[0, 0]]})"),
             "E empty attention_mask");
    QCOMPARE(findingsIn(R"({"input_ids": [[5, 6, 7, 8]], "attention_mask": [[0, 0, 0, 0]], )"
                        R"("cu_seq_lens_q": [0, 2, 4], "position_ids": [[0, 1, 0, 1]]})"),
             "E empty attention_mask");
  }

  void theIdsOfAnUnknownModelAreAWarning() {
    const std::string grids = R"({"input_ids": [[5, 6]], "image_grid_thw": [[1, 2, 2]])";
    QCOMPARE(findingsIn(grids + "}"), "I unsupported");
    QCOMPARE(findingsIn(grids + R"(, "position_ids": [[[0, 1]], [[0, 1]], [[0, 1]]]})"),
             "W unsupported");
  }
};

BATCHSCOPE_SUITE(UnreadTest);

}  // namespace
}  // namespace batchscope::test

#include "unread_test.moc"
