#include <set>

#include "engine/check/check.h"
#include "engine/intake/intake.h"
#include "engine/intake/roles.h"
#include "engine/intake/trainer.h"
#include "tests/support/builders.h"
#include "tests/support/checking.h"
#include "tests/support/json_cases.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

/// Returns a text such as "torchtune causal position-ids: 2 sequences, 8 trained", and any
/// findings.
QString readingOf(const BatchReport& report) {
  const packing::CheckSummary summary = packingOf(report);
  const QString reading = QString::fromStdString(
      fmt::format("{} {} {}: {} sequences, {} trained",
                  summary.trainer != nullptr ? summary.trainer->name : "-", nameOf(summary.task),
                  summary.dialect->name, summary.sequences, summary.supervised.value_or(0)));
  return report.findings.empty() ? reading : reading + "; " + outlineOf(report.findings);
}

class TrainersTest : public JsonCases {
  Q_OBJECT

 private Q_SLOTS:

  void eachTrainersBatchIsReadAsItIs_data() {
    addColumns();
    addRow(
        "MaxText",
        R"({"inputs": [[1, 35, 17, 48, 2, 1, 66, 71, 13, 2]], "targets": [[35, 17, 48, 2, 1, 66, 71, 13, 2, 0]], "inputs_segmentation": [[1, 1, 1, 1, 1, 2, 2, 2, 2, 2]], "targets_segmentation": [[1, 1, 1, 1, 0, 2, 2, 2, 2, 0]], "inputs_position": [[0, 1, 2, 3, 4, 0, 1, 2, 3, 4]]})",
        "--eos-id 2", "maxtext causal segment-mask: 2 sequences, 8 trained");
    addRow(
        "torchtune",
        R"({"tokens": [[1, 35, 17, 48, 2, 1, 66, 71, 13, 2]], "labels": [[35, 17, 48, 2, -100, 66, 71, 13, 2, -100]], "input_pos": [[0, 1, 2, 3, 4, 0, 1, 2, 3, 4]]})",
        "--eos-id 2", "torchtune causal position-ids: 2 sequences, 8 trained");
    addRow(
        "torchtune 0.6",
        R"({"tokens": [[1, 35, 17, 48, 2, 1, 66, 71, 13, 2]], "labels": [[-100, -100, 17, 48, 2, -100, -100, 71, 13, 2]], "input_pos": [[0, 1, 2, 3, 4, 0, 1, 2, 3, 4]]})",
        "--eos-id 2", "torchtune causal position-ids: 2 sequences, 6 trained");
    addRow(
        "torchtitan",
        R"([{"input": [[1, 35, 17, 48, 2, 1, 66, 71, 13, 2]], "positions": [[0, 1, 2, 3, 4, 0, 1, 2, 3, 4]]}, [[35, 17, 48, 2, -100, 66, 71, 13, 2, -100]]])",
        "--eos-id 2", "torchtitan causal position-ids: 2 sequences, 8 trained");
    addRow(
        "torchtitan with pipelining",
        R"([[{"input": [[1, 35, 17, 48, 2, 1, 66, 71, 13, 2]], "positions": [[0, 1, 2, 3, 4, 0, 1, 2, 3, 4]]}], {"0": [[35, 17, 48, 2, -100, 66, 71, 13, 2, -100]]}])",
        "--eos-id 2", "torchtitan causal position-ids: 2 sequences, 8 trained");
    addRow(
        "OpenRLHF",
        R"({"sequences": [[1, 35, 17, 48, 2, 2]], "attention_mask": [[1, 1, 1, 1, 1, 0]], "action_mask": [[0, 1, 1, 1, 0]]})",
        "--eos-id 2", "openrlhf rollout padded: 1 sequences, 3 trained");
    addRow(
        "its tuple",
        R"({"0": [[[1, 35, 17, 48, 2, 2]]], "1": [[[1, 1, 1, 1, 1, 0]]], "2": [[[0, 1, 1, 1, 0, 0]]]})",
        "--eos-id 2", "openrlhf causal padded: 1 sequences, 3 trained");
    addRow(
        "slime",
        R"({"tokens": [[1, 35, 17, 48, 2, 1, 66, 71, 13, 2]], "cu_seqlens_q": [0, 5, 10], "full_loss_masks": [[0, 1, 1, 1, 0, 0, 1, 1, 1, 0]]})",
        "--eos-id 2", "slime causal megatron: 2 sequences, 6 trained");
    addRow(
        "slime before packing",
        R"({"tokens": [[1, 35, 17, 2], [1, 66, 71, 13, 2]], "loss_masks": [[1, 1], [1, 1, 1]], "response_lengths": [2, 3]})",
        "--eos-id 2", "slime rollout padded: 2 sequences, 5 trained");
    addRow(
        "verl",
        R"({"input_ids": [[1, 35, 17, 48, 2]], "responses": [[48, 2]], "response_mask": [[1, 1]]})",
        "--eos-id 2", "verl rollout padded: 1 sequences, 2 trained");
    addRow(
        "verl with fused kernels",
        R"({"input_ids": [[1, 35, 17, 48, 2, 1, 66, 71, 13, 2]], "shift_labels": [[35, 17, 48, 2, 1, 66, 71, 13, 2, 1]], "position_ids": [[0, 1, 2, 3, 4, 0, 1, 2, 3, 4]], "temperature": 1.0})",
        "--eos-id 2 --cp 4",
        "verl-fused causal position-ids: 2 sequences, 10 trained; I label-leak shift_labels 0:4");
    addRow(
        "Automodel",
        R"({"input_ids": [[1, 35, 17, 48, 1, 66, 71, 0, 0]], "labels": [[35, 17, 48, 2, 66, 71, 2, -100, -100]], "seq_lens": [[4, 3, -1000]], "seq_lens_padded": [[4, 5, -1000]]})",
        "--eos-id 2", "automodel causal seq-lens: 2 sequences, 7 trained");
    addRow(
        "Megatron",
        R"({"tokens": [[1, 35, 17, 48, 2, 1, 66, 71, 13, 2]], "labels": [[35, 17, 48, 2, 1, 66, 71, 13, 2, 1]], "loss_mask": [[1, 1, 1, 1, 1, 1, 1, 1, 1, 1]], "cu_seqlens": [0, 5, 10]})",
        "--eos-id 2 --cp 5",
        "megatron causal nemo-thd: 2 sequences, 10 trained; I label-leak labels 0:4");
    addRow(
        "Megatron with prompts",
        R"({"tokens": [[1, 35, 17, 48, 2, 1, 66, 71, 13, 2]], "labels": [[35, 17, 48, 2, 1, 66, 71, 13, 2, 1]], "loss_mask": [[0, 0, 0, 1, 1, 0, 0, 1, 1, 0]], "cu_seqlens": [0, 5, 10]})",
        "--eos-id 2 --cp 5",
        "megatron causal nemo-thd: 2 sequences, 4 trained; E cp-divisible cu_seqlens 0:1 x2; E "
        "label-leak labels 0:4");
    addRow(
        "TRL's packed rows",
        R"({"input_ids": [[1, 35, 17, 48, 2, 1, 66, 71, 13, 2]], "assistant_masks": [[0, 0, 1, 1, 1, 0, 0, 1, 1, 1]], "seq_lengths": [[5, 5]]})",
        "--eos-id 2", "trl-packed causal seq-lens: 2 sequences, 6 trained");
    addRow(
        "lengths that leave padding",
        R"({"input_ids": [[1, 35, 17, 48, 2, 1, 66, 71, 13, 2]], "labels": [[-100, -100, 17, 48, 2, -100, -100, 71, 13, 2]], "seq_lens": [[5, 3]]})",
        "",
        "transformers causal seq-lens: 2 sequences, 6 trained; E padding-supervised labels 0:9");
    addRow(
        "one length for each row",
        R"({"input_ids": [[1, 35, 17, 48, 2, 1, 66, 71, 13, 2]], "labels": [[1, 35, 17, 48, 2, 1, 66, 71, 13, 2]], "seq_lens": [10]})",
        "", "transformers causal padded: 1 sequences, 9 trained");
    addRow(
        "segment_ids",
        R"({"input_ids": [[1, 35, 17, 48, 2, 1, 66, 71, 13, 2]], "labels": [[-100, -100, 17, 48, 2, -100, -100, 71, 13, 2]], "segment_ids": [[1, 1, 1, 1, 1, 2, 2, 2, 2, 2]]})",
        "--eos-id 2", "transformers causal segment-mask: 2 sequences, 6 trained");
    addRow(
        "from 0",
        R"({"input_ids": [[1, 35, 17, 1, 48, 2, 1, 66, 71]], "labels": [[-100, 35, 17, -100, 48, 2, -100, 66, 71]], "segment_ids": [[0, 0, 0, 1, 1, 1, 2, 2, 2]]})",
        "", "transformers causal hf-flatten: 3 sequences, 6 trained");
    addRow(
        "BERT's segments",
        R"({"input_ids": [[1, 35, 17, 48, 2, 1, 66, 71, 13, 2]], "labels": [[1, 35, 17, 48, 2, 1, 66, 71, 13, 2]], "segment_ids": [[0, 0, 0, 0, 0, 1, 1, 1, 1, 1]]})",
        "", "transformers causal padded: 1 sequences, 9 trained");
    addRow(
        "cu_seq_lens",
        R"({"input_ids": [[1, 35, 17, 48, 2, 1, 66, 71, 13, 2]], "labels": [[-100, -100, 17, 48, 2, -100, -100, 71, 13, 2]], "cu_seq_lens": [0, 5, 10]})",
        "--eos-id 2", "transformers causal hf-flatten: 2 sequences, 6 trained");
    addRow(
        "targets",
        R"({"input_ids": [[1, 35, 17, 48, 2, 1, 66, 71, 13, 2]], "targets": [[35, 17, 48, 2, -100, 66, 71, 13, 2, -100]]})",
        "--eos-id 2", "- causal padded: 1 sequences, 8 trained");
    addRow(
        "tokens and unshifted labels",
        R"({"tokens": [[1, 35, 17, 48, 2, 1, 66, 71, 13, 2]], "labels": [[-100, -100, 17, 48, 2, -100, -100, 71, 13, 2]]})",
        "--eos-id 2", "- causal padded: 1 sequences, 6 trained");
    addRow(
        "the same as Megatron",
        R"({"tokens": [[1, 35, 17, 48, 2, 1, 66, 71, 13, 2]], "labels": [[-100, -100, 17, 48, 2, -100, -100, 71, 13, 2]]})",
        "--eos-id 2 --trainer megatron",
        "megatron causal padded: 1 sequences, 6 trained; E missing-shift labels");
    addRow(
        "a mask that is said to be shifted",
        R"({"input_ids": [[1, 35, 17, 48, 2, 1, 66, 71, 13, 2]], "loss_mask": [[0, 1, 1, 1, 0, 0, 1, 1, 1, 0]]})",
        "--eos-id 2 --labels shifted", "- causal padded: 1 sequences, 6 trained");
    addRow(
        "a mask one slot short",
        R"({"input_ids": [[1, 35, 17, 48, 2, 1, 66, 71, 13, 2]], "labels": [[1, 35, 17, 48, 2, 1, 66, 71, 13, 2]], "loss_mask": [[0, 1, 1, 1, 0, 0, 1, 1, 1]]})",
        "--eos-id 2", "transformers causal padded: 1 sequences, 6 trained");
    addRow(
        "tool_mask",
        R"({"prompt_ids": [[1, 35]], "completion_ids": [[17, 48, 66, 2]], "completion_mask": [[1, 1, 1, 1]], "tool_mask": [[1, 0, 1, 1]]})",
        "--eos-id 2", "trl rollout padded: 1 sequences, 3 trained");
    addRow(
        "a cache",
        R"({"input_ids": [[35, 17, 48, 66, 0]], "labels": [[35, 17, 48, 66, -100]], "attention_mask": [[1, 1, 1, 1, 1, 1, 0]], "past_key_values": null})",
        "", "transformers causal padded: 1 sequences, 3 trained");
  }

  void eachTrainersBatchIsReadAsItIs() { compareRow(readingOf); }

  void theTaskComesFromTheFlagOrTheEvidence_data() {
    addColumns();
    addRow(
        "mask tokens",
        R"({"input_ids": [[101, 103, 2000, 103, 3000, 103, 4000, 5000, 102], [101, 2500, 3500, 102, 0, 0, 0, 0, 0]], "labels": [[-100, 6000, -100, 7000, -100, 8000, -100, 5000, -100], [-100, -100, -100, -100, -100, -100, -100, -100, -100]]})",
        "", "transformers masked padded: 2 sequences, 4 trained");
    addRow(
        "class numbers",
        R"({"input_ids": [[101, 2000, 3000, 4000, 5000, 102]], "labels": [[-100, 0, 3, 0, 1, -100]]})",
        "", "transformers classify padded: 1 sequences, 4 trained");
    addRow("a decoder", R"({"input_ids": [[21, 35, 17, 48, 1]], "labels": [[21, 36, 48, 1]]})", "",
           "transformers seq2seq padded: 1 sequences, 0 trained; I labels-not-aligned labels");
    addRow(
        "nothing",
        R"({"input_ids": [[21, 35, 17, 48, 52, 66, 70]], "labels": [[-100, 91, 92, -100, 93, 94, -100]]})",
        "", "transformers unknown padded: 1 sequences, 4 trained; I labels-not-aligned labels");
    addRow(
        "the flag",
        R"({"input_ids": [[21, 35, 17, 48, 52, 66, 70]], "labels": [[-100, 91, 92, -100, 93, 94, -100]]})",
        "--task causal",
        "transformers causal padded: 1 sequences, 4 trained; E labels-unrelated labels 0:1 x4");
    addRow(
        "rows of pairs",
        R"({"input_ids": [[1, 11, 12, 13, 40, 2], [1, 21, 22, 23, 41, 2], [1, 11, 12, 13, 42, 2], [1, 21, 22, 23, 43, 2]], "completion_mask": [[0, 0, 0, 0, 1, 1], [0, 0, 0, 0, 1, 1], [0, 0, 0, 0, 1, 1], [0, 0, 0, 0, 1, 1]]})",
        "", "trl preference padded: 4 sequences, 8 trained");
    addRow(
        "one prompt for all",
        R"({"input_ids": [[1, 11, 12, 13, 40, 2], [1, 11, 12, 13, 41, 2], [1, 11, 12, 13, 40, 2], [1, 11, 12, 13, 43, 2]], "completion_mask": [[0, 0, 0, 0, 1, 1], [0, 0, 0, 0, 1, 1], [0, 0, 0, 0, 1, 1], [0, 0, 0, 0, 1, 1]]})",
        "", "trl causal padded: 4 sequences, 8 trained");
  }

  void theTaskComesFromTheFlagOrTheEvidence() { compareRow(readingOf); }

  void verlsJaggedBatchKeepsItsPositionsAndAdvantages() {
    const Dump dump = readFile(dataFile("jagged_axes.pt"));
    const intake::Batch batch = intake::Intake(dump, {}).makeBatch(strictContext(), 0);
    const Tensor& positions = *batch.find(intake::roles::positions)->tensor();
    QCOMPARE(positions.typeText(), "int64 [2, 4, 7]");
    QCOMPARE(intsOf(positions.at(1).at(3)), (Ints{0, 1, 2, 3, 4, 0, 0}));
    QVERIFY(findingsIn(dump).startsWith("E non-finite advantages 0:5"));
  }

  void theTableNamesOnlyRolesThatAreRead() {
    const std::vector<std::string_view> known = intake::roles::allNames();
    std::set<std::string> trainerNames;
    for (const intake::Trainer& trainer : intake::trainerTable().trainers) {
      QVERIFY(trainerNames.insert(trainer.name).second && !trainer.title.empty());
      for (const auto& [own, usual] : trainer.naming.usualNames) {
        QVERIFY2(std::ranges::count(known, usual) > 0, usual.c_str());
      }
    }
  }

  void theArchitectureHintsAtTheTask() {
    using intake::Task;
    QCOMPARE(intake::taskOfArchitecture("LlamaForCausalLM", false), Task::Causal);
    QCOMPARE(intake::taskOfArchitecture("Qwen2VLForConditionalGeneration", false), Task::Causal);
    QCOMPARE(intake::taskOfArchitecture("T5ForConditionalGeneration", true), Task::Seq2seq);
    QCOMPARE(intake::taskOfArchitecture("BartForSequenceClassification", true), Task::Classify);
    QCOMPARE(intake::taskOfArchitecture("BertForMaskedLM", false), Task::Masked);
    QCOMPARE(intake::taskOfArchitecture("BertModel", false), std::nullopt);
  }

  void theModelsFilesSettleTheConvention() {
    const auto findingsFor = [](std::string_view labels, Source source) {
      Settings model;
      model.setText(intake::taskOption, "causal", Source::Tokenizer)
          .set(options::eosId, {"9", "2"}, source);
      const Dump dump = dumpOfJson(fmt::format(
          R"({{"input_ids": [[1, 350, 170, 480, 660, 710, 2]], "labels": [[{}]]}})", labels));
      return outlineOf(
          checkBatch(strictContext(), intake::Intake(dump, {}, model).makeBatch(strictContext(), 0))
              .findings);
    };
    QCOMPARE(findingsFor("350, 170, 480, 660, 710, 2, -100", Source::Tokenizer),
             "E double-shift labels");
    QCOMPARE(findingsFor("1, 350, 170, 480, 660, 710, -100", Source::Tokenizer),
             "E eos-masked input_ids 0:6");
    QCOMPARE(findingsFor("1, 350, 170, 480, 660, 710, -100", Source::Dump),
             "W eos-masked input_ids 0:6");
    QCOMPARE(findingsFor("-100, -100, 910, 920, 930, 940, 950", Source::Tokenizer),
             "E labels-unrelated labels 0:2 x5");
    // A causal checkpoint may have been given a classifier's head.
    QCOMPARE(findingsFor("-100, 0, 1, 0, 0, 1, -100", Source::Tokenizer), "");
  }
};

BATCHSCOPE_SUITE(TrainersTest);

}  // namespace
}  // namespace batchscope::test

#include "trainers_test.moc"
