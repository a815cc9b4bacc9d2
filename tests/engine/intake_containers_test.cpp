#include "engine/tokenizer/load.h"
#include "tests/support/checking.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

/// "[2, 2] 5 6 7 8", or "none".
QString tableIn(const intake::Batch& batch, std::string_view name) {
  const intake::Field* field = batch.find(name);
  if (field == nullptr) {
    return "none";
  }
  std::string text = shapeText(field->tensor()->shape());
  for (const int64_t value : intsOf(*field->tensor())) {
    text += fmt::format(" {}", value);
  }
  return QString::fromStdString(text);
}

intake::Batch batchIn(const Dump& dump) {
  return intake::Intake(dump, flags("--pad-id 0")).makeBatch(strictContext(), 0);
}

Dump jaggedIds(const Ints& offsets, const Ints& lengths = {}) {
  Dump dump = dumpOf({{"input_ids.0.values", tensorOf({5}, {5, 6, 7, 8, 9})},
                      {"input_ids.0.offsets", tensorOf({std::ssize(offsets)}, offsets)}});
  if (!lengths.empty()) {
    dump.entries.push_back({"input_ids.0.lengths", tensorOf({std::ssize(lengths)}, lengths)});
  }
  dump.records.push_back({"input_ids", "torch.nested._internal.nested_tensor._rebuild_njt"});
  return dump;
}

Dump pairOf(const std::string& idsName, const Ints& labels) {
  return dumpOf({{idsName, tensorOf({1, 5}, {1, 2, 3, 4, 5})}, {"1", tensorOf({1, 5}, labels)}});
}

/// "7 dump"
QString settingIn(const Settings& settings, const Option& option) {
  const Setting* setting = settings.find(option);
  return QString::fromStdString(
      setting == nullptr ? "none"
                         : fmt::format("{} {}", settings.text(option), nameOf(setting->source)));
}

class IntakeContainersTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void aPairIsIdsAndShiftedLabels() {
    for (const auto& [idsName, labelsName] :
         {std::pair{"0", "labels"}, {"0.input", "shift_labels"}}) {
      const Dump dump = pairOf(idsName, {2, 3, 4, 5, 6});
      QCOMPARE(tableIn(batchIn(dump), "input_ids"), "[1, 5] 1 2 3 4 5");
      QCOMPARE(tableIn(batchIn(dump), labelsName), "[1, 5] 2 3 4 5 6");
      QCOMPARE(findingsIn(dump), "");
    }
  }

  void onlyAKeyedPairStatesItsConvention() {
    QCOMPARE(findingsIn(pairOf("0", {1, 2, 3, 4, 5})), "");
    QCOMPARE(findingsIn(pairOf("0", {1, 2, 3, 4, 5}), "--labels shifted"), "E missing-shift 1");
    QCOMPARE(findingsIn(pairOf("0.input", {1, 2, 3, 4, 5})), "E missing-shift 1");
  }

  void aPairMayIgnoreMinusOne() {
    const Dump nanoGpt = pairOf("0", {2, 3, 4, 5, -1});
    QCOMPARE(settingIn(reportOn(nanoGpt).settings, options::ignoreIndex), "-1 dump");
    QCOMPARE(findingsIn(nanoGpt), "");
    QCOMPARE(findingsIn(nanoGpt, "--ignore-index -100"), "E label-range 1 0:4");
    QCOMPARE(findingsIn(pairOf("0", {-100, 3, 4, 5, -1})), "E label-range 1 0:4");
  }

  void whatOnlyResemblesAPairIsNone() {
    const Tensor two = tensorOf({2}, {1, 2});
    for (const Dump& dump : {dumpOf({{"0", two}, {"1", two}, {"2", two}}),
                             dumpOf({{"0", two}, {"1", tensorOf({1}, {1})}}),
                             dumpOf({{"0", two}, {"1", tensorOf({2}, {1, 2}, DType::Float32)}})}) {
      VERIFY_REFUSED(reportOn(dump), "nothing to check");
    }
  }

  void jaggedRowsAreFilled() {
    const intake::Batch batch = batchIn(jaggedIds({0, 2, 2, 5}));
    QCOMPARE(tableIn(batch, "input_ids"), "[3, 3] 5 6 0 0 0 0 7 8 9");
    QCOMPARE(tableIn(batch, "attention_mask"), "[3, 3] 1 1 0 0 0 0 1 1 1");
    QCOMPARE(tableIn(batchIn(jaggedIds({0, 2, 5}, {1, 2})), "input_ids"), "[2, 2] 5 0 7 8");
  }

  void jaggedRowsOutsideTheirValuesAreNotRead() {
    for (const Dump& dump : {jaggedIds({0, 6}), jaggedIds({0, 3, 2}), jaggedIds({-1, 2}),
                             jaggedIds({INT64_MIN, INT64_MAX}), jaggedIds({1, 5}, {INT64_MAX})}) {
      VERIFY_REFUSED(reportOn(dump), "input_ids cannot be read", "it has 5 values");
    }
  }

  void emptyTablesWithHugeAxesAreRefused() {
    for (const char* name : {"input_ids", "labels", "completion_ids"}) {
      VERIFY_REFUSED(reportOn(dumpOf({{name, tensorOf({1'000'000'000, 0}, {})}})), name,
                     "rows without tokens");
      VERIFY_REFUSED(reportOn(dumpOf({{name, tensorOf({0, int64_t{1} << 59}, {})}})), name,
                     "2147483647 tokens");
    }
    QCOMPARE(findingsIn(dumpOf({{"input_ids", tensorOf({8, 0}, {})}})), "E empty");
  }

  void cutTensorsCountAsNames() {
    const Dump stack = dumpOf({{"input_ids", tensorOf({3, 1, 1}, {1, 2, 3})},
                               {"cut", tensorOf({3, 0}, {})},
                               {"leftOut", tensorOf({0}, {})}});
    QCOMPARE(findingsIn(stack, "--max-names 6"), "");
    VERIFY_REFUSED(reportOn(stack, "--max-names 5"), "3 pieces", "--max-names");
    VERIFY_REFUSED(reportOn(jaggedIds({0, 0, 0, 5}), "--max-names 2"), "input_ids", "--max-names");
  }

  void aNameOfVeryManyPartsIsRefused() {
    const Tensor two = tensorOf({2}, {1, 2});
    const Dump dump = dumpOf({{"0", two}, {"1", two}, {std::string(200'000, '.'), two}});
    VERIFY_REFUSED(reportOn(dump), "200001 dotted parts");
  }

  void aCompletionGetsItsPromptInFront() {
    const std::string_view grpo =
        R"({"prompt_ids": [[0, 1], [2, 3]], "prompt_mask": [[0, 1], [1, 1]],
        "completion_ids": [[4, 5], [6, 0]], "completion_mask": [[1, 1], [1, 0]], "advantages": [1, 2]})";
    const intake::Batch batch = batchOf(grpo);
    QCOMPARE(tableIn(batch, "input_ids"), "[2, 4] 0 1 4 5 2 3 6 0");
    QCOMPARE(tableIn(batch, "attention_mask"), "[2, 4] 0 1 1 1 1 1 1 0");
    QCOMPARE(tableIn(batch, "completion_mask"), "[2, 4] 0 0 1 1 0 0 1 0");
    QCOMPARE(tableIn(batch, "advantages"), "none");
    QCOMPARE(packingOf(reportOn(grpo)).supervised, 3);
  }

  void chosenAndRejectedAreFilledToOneWidth() {
    const intake::Batch batch = batchOf(R"({"prompt_input_ids": [[1], [2]],
        "chosen_input_ids": [[3], [4, 5]], "rejected_input_ids": [[6], [7]]})",
                                        "--pad-id 9");
    QCOMPARE(tableIn(batch, "input_ids"), "[4, 3] 1 3 9 2 4 5 1 6 9 2 7 9");
    QCOMPARE(tableIn(batch, "attention_mask"), "[4, 3] 1 1 0 1 1 1 1 1 0 1 1 0");
    QCOMPARE(tableIn(batch, "completion_mask"), "[4, 3] 0 1 0 0 1 1 0 1 0 0 1 0");
    VERIFY_REFUSED(batchOf(R"({"prompt_ids": [[1], [2]], "completion_ids": [[3]]})"), "rows");
  }

  void answersWithLabelsHoldTheirPromptAlready() {
    const intake::Batch batch = batchOf(R"({"prompt_input_ids": [[1]],
        "chosen_input_ids": [[1, 2, 3]], "chosen_labels": [[-100, 2, 3]],
        "rejected_input_ids": [[1, 4]], "rejected_labels": [[-100, 4]]})");
    QCOMPARE(tableIn(batch, "input_ids"), "[2, 3] 1 2 3 1 4 -1");
    QCOMPARE(tableIn(batch, "labels"), "[2, 3] -100 2 3 -100 4 -100");
  }

  void specialIdsComeFromTheFlagThenTheDumpThenTheTokenizer() {
    const Scratch model;
    model.write("tokenizer.json", R"({"model": {"vocab": {"a": 0, "b": 1, "c": 2}}})");
    model.write("special_tokens_map.json", R"({"bos_token": {"content": "b"}, "eos_token": "a"})");
    model.write("tokenizer_config.json", R"({"eos_token": "c"})");
    model.write("config.json", R"({"text_config": {"vocab_size": 3}})");
    const auto settingsOf = [&](std::string_view json, std::string_view flagWords) {
      const CheckReport report =
          checkDump(strictContext(), dumpOfJson(json),
                    flags(flagWords).setText(options::tokenizer, model.path("")));
      const Settings& settings = report.batches.front().settings;
      return QStringList{settingIn(settings, options::bosId), settingIn(settings, options::eosId),
                         settingIn(settings, options::vocabSize)}
          .join(", ");
    };

    QCOMPARE(settingsOf(R"({"input_ids": [1], "eos_token_id": [7, 8], "vocab_size": 0})", ""),
             "1 tokenizer, 7, 8 dump, 3 tokenizer");
    const std::string_view stored =
        R"({"input_ids": [1], "bos_id": [5], "config": {"eos_token_id": 6, "vocab_size": 7}})";
    QCOMPARE(settingsOf(stored, ""), "5 dump, 6 dump, 7 dump");
    QCOMPARE(settingsOf(stored, "--eos-id 4"), "5 dump, 4 flag, 7 dump");
  }

  void settingsFromTheDumpReachTheRules() {
    QCOMPARE(findingsIn(R"({"input_ids": [1, 1, 9, 2], "labels": [-100, 1, 9, -100],
        "bos_token_id": 1, "eos_token_id": 2, "vocab_size": 9})"),
             "E id-range input_ids 0:2; E label-range labels 0:2; W double-bos input_ids 0:1; W "
             "eos-masked input_ids 0:3");
  }
};

BATCHSCOPE_SUITE(IntakeContainersTest);

}  // namespace
}  // namespace batchscope::test

#include "intake_containers_test.moc"
