#include "tests/support/builders.h"
#include "tests/support/checking.h"
#include "tests/support/json_cases.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

QString causeIn(const BatchReport& report) {
  return QString::fromStdString(report.findings.at(0).message).section("cause is that ", 1);
}

class BatchFaultsTest : public JsonCases {
  Q_OBJECT

 private Q_SLOTS:

  void idsMustBeTokens_data() {
    addColumns();
    addRow("masked in place", R"({"input_ids": [[-100, -100, 17, 48]]})", "",
           "E id-range input_ids 0:0 x2");
    addRow("an added pad token", R"({"input_ids": [[21, 35, 100]], "attention_mask": [[1, 1, 0]]})",
           "--vocab-size 100", "E id-range input_ids 0:2");
    addRow("a placeholder", R"({"input_ids": [[21, 100, 35]]})",
           "--vocab-size 100 --placeholder-id 100", "");
    addRow("LLaVA's image", R"({"input_ids": [[21, -200, 35]], "images": [0.5, 0.5]})", "", "");
    addRow("ragged rows", R"({"input_ids": [[21, 35, 17], [48]]})", "", "");
    addRow("unknown tokens", R"({"input_ids": [[1, 3, 3, 3, 3, 21, 3, 3, 3, 3, 2]]})", "--unk-id 3",
           "W unknown-tokens input_ids 0:1 x8");
    addRow("padded with them", R"({"input_ids": [[1, 21, 2, 3, 3, 3, 3, 3, 3, 3, 3]]})",
           "--unk-id 3", "");
  }

  void idsMustBeTokens() { compareFindings(); }

  void unrelatedLabelsGetTheirCause_data() {
    addColumns();
    addRow(
        "another row",
        R"({"input_ids": [[21, 35, 17, 48, 52, 66], [71, 13, 94, 25, 38, 44]], "labels": [[71, 13, 94, 25, 38, 44], [21, 35, 17, 48, 52, 66]]})",
        "", "those of row 0 are the ids of row 1");
    addRow(
        "the other side",
        R"({"input_ids": [[0, 0, 0, 21, 35, 17, 48, 52, 66, 71]], "attention_mask": [[0, 0, 0, 1, 1, 1, 1, 1, 1, 1]], "labels": [[21, 35, 17, 48, 52, 66, 71, -100, -100, -100]]})",
        "", "those of row 0 are 3 slots away from their ids, so they are padded on the other side");
    addRow(
        "masked with 0",
        R"({"input_ids": [[21, 35, 17, 48, 52, 66, 71, 13, 94]], "labels": [[0, 0, 0, 0, 0, 66, 71, 13, 94]]})",
        "", "5 of them are 0, as if that were the ignore index, which is -100");
  }

  void unrelatedLabelsGetTheirCause() { compareRow(causeIn); }

  void aSquareMaskMustHideTheFuture_data() {
    addColumns();
    addRow(
        "causal",
        R"({"input_ids": [[21, 35, 17, 48, 52, 66]], "labels": [[-100, -100, -100, 48, 52, 66]], "attention_mask": [[[[1, 0, 0, 0, 0, 0], [1, 1, 0, 0, 0, 0], [1, 1, 1, 0, 0, 0], [1, 1, 1, 1, 0, 0], [1, 1, 1, 1, 1, 0], [1, 1, 1, 1, 1, 1]]]]})",
        "", "");
    addRow(
        "a prefix",
        R"({"input_ids": [[21, 35, 17, 48, 52, 66]], "labels": [[-100, -100, -100, 48, 52, 66]], "attention_mask": [[[[1, 1, 1, 0, 0, 0], [1, 1, 1, 0, 0, 0], [1, 1, 1, 0, 0, 0], [1, 1, 1, 1, 0, 0], [1, 1, 1, 1, 1, 0], [1, 1, 1, 1, 1, 1]]]]})",
        "", "");
    addRow(
        "not causal",
        R"({"input_ids": [[21, 35, 17, 48, 52, 66]], "labels": [[-100, -100, -100, 48, 52, 66]], "attention_mask": [[[[1, 1, 1, 1, 1, 1], [1, 1, 1, 1, 1, 1], [1, 1, 1, 1, 1, 1], [1, 1, 1, 1, 1, 1], [1, 1, 1, 1, 1, 1], [1, 1, 1, 1, 1, 1]]]]})",
        "", "E sees-label attention_mask 0:2 x3");
    addRow(
        "inverted",
        R"({"input_ids": [[21, 35, 17]], "labels": [[21, 35, 17]], "attention_mask": [[0, 1, 1], [0, 0, 1], [0, 0, 0]]})",
        "--trainer transformers", "E sees-label attention_mask");
    addRow(
        "in one head",
        R"({"input_ids": [[21, 35, 17, 48, 52, 66]], "labels": [[-100, -100, -100, 48, 52, 66]], "attention_mask": [[[[1, 0, 0, 0, 0, 0], [1, 1, 0, 0, 0, 0], [1, 1, 1, 0, 0, 0], [1, 1, 1, 1, 0, 0], [1, 1, 1, 1, 1, 0], [1, 1, 1, 1, 1, 1]], [[1, 1, 1, 1, 1, 1], [1, 1, 1, 1, 1, 1], [1, 1, 1, 1, 1, 1], [1, 1, 1, 1, 1, 1], [1, 1, 1, 1, 1, 1], [1, 1, 1, 1, 1, 1]]]]})",
        "", "E sees-label attention_mask 0:2 x3");
    addRow(
        "for a masked LM",
        R"({"input_ids": [[21, 35, 17, 48, 52, 66]], "labels": [[-100, -100, -100, 48, 52, 66]], "attention_mask": [[[[1, 1, 1, 1, 1, 1], [1, 1, 1, 1, 1, 1], [1, 1, 1, 1, 1, 1], [1, 1, 1, 1, 1, 1], [1, 1, 1, 1, 1, 1], [1, 1, 1, 1, 1, 1]]]]})",
        "--task masked", "");
    addRow(
        "floats",
        R"({"input_ids": [[21, 35, 17, 48, 52, 66]], "labels": [[-100, -100, -100, 48, 52, 66]], "attention_mask": [[[[1.0, 0.0, 0.0, 0.0, 0.0, 0.0], [1.0, 1.0, 0.0, 0.0, 0.0, 0.0], [1.0, 1.0, 1.0, 0.0, 0.0, 0.0], [1.0, 1.0, 1.0, 1.0, 0.0, 0.0], [1.0, 1.0, 1.0, 1.0, 1.0, 0.0], [1.0, 1.0, 1.0, 1.0, 1.0, 1.0]]]]})",
        "", "E mask-not-additive attention_mask");
    addRow(
        "blocks without positions",
        R"({"input_ids": [[21, 35, 17, 48, 52, 66]], "labels": [[-100, 35, 17, -100, 52, 66]], "attention_mask": [[[1, 0, 0, 0, 0, 0], [1, 1, 0, 0, 0, 0], [1, 1, 1, 0, 0, 0], [0, 0, 0, 1, 0, 0], [0, 0, 0, 1, 1, 0], [0, 0, 0, 1, 1, 1]]]})",
        "", "W position-not-reset 0:3");
  }

  void aSquareMaskMustHideTheFuture() { compareFindings(); }

  void aMaskMustHidePaddingAlone_data() {
    addColumns();
    addRow("the prompt", R"({"input_ids": [[21, 35, 17, 48]], "attention_mask": [[0, 0, 1, 1]]})",
           "", "W mask-hides-text attention_mask 0:0 x2");
    addRow("an EOS within a chat",
           R"({"input_ids": [[21, 2, 17, 48, 2]], "attention_mask": [[1, 0, 1, 1, 0]]})",
           "--pad-id 2 --eos-id 2", "W mask-hides-text attention_mask 0:1");
    addRow("a whole completion",
           R"({"input_ids": [[21, 35, 17, 48]], "attention_mask": [[1, 1, 0, 0]]})", "", "");
    addRow(
        "a dummy image",
        R"({"input_ids": [[91, 92, 17, 48]], "attention_mask": [[0, 0, 1, 1]], "pixel_values": [0.0, 0.0]})",
        "", "I layout pixel_values");
    addRow("no left padding",
           R"({"input_ids": [[0, 0, 17, 48]], "attention_mask": [[1, 1, 1, 1]]})",
           "--eos-id 2 --pad-id 0", "E padding-attended attention_mask 0:0");
    addRow(
        "no right padding",
        R"({"input_ids": [[21, 35, 2, 2, 2, 2]], "labels": [[21, 35, 2, 2, 2, 2]], "attention_mask": [[1, 1, 1, 1, 1, 1]]})",
        "--pad-id 2 --eos-id 2", "E padding-supervised labels 0:4 x2");
    addRow("padded like labels",
           R"({"input_ids": [[21, 35, 0]], "attention_mask": [[1, 1, -100]]})", "",
           "E unusable attention_mask");
    addRow("a fraction", R"({"input_ids": [[21, 35, 0]], "attention_mask": [[1, 0.5, 0]]})", "",
           "E unusable attention_mask");
  }

  void aMaskMustHidePaddingAlone() { compareFindings(); }

  void boundariesAndShardsAreJudged_data() {
    addColumns();
    addRow(
        "positions of 0",
        R"({"input_ids": [[21, 35, 17, 48, 52, 66], [71, 13, 94, 25, 38, 44]], "position_ids": [[0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0]], "labels": [[21, 35, 17, 48, 52, 66], [71, 13, 94, 25, 38, 44]]})",
        "", "E position-break position_ids 0:1 x10");
    addRow(
        "a row that was cut",
        R"({"input_ids": [[21, 35, 17, 48, 52, 66]], "position_ids": [[0, 1, 2, 3, 0, 1]], "cu_seq_lens_q": [0, 4, 12]})",
        "", "E cu-end cu_seq_lens_q 0:2");
    addRow(
        "wrong lengths",
        R"({"input_ids": [[21, 35, 17, 48, 52, 66]], "position_ids": [[0, 1, 2, 0, 1, 2]], "seq_lens": [[6, -1000]]})",
        "", "E boundaries-disagree seq_lens; E position-break position_ids 0:3");
    addRow(
        "a sound shard",
        R"({"tokens": [[21, 35, 17, 48, 52, 66, 71, 13], [14, 94, 25, 38, 44, 57, 63, 79]], "position_ids": [[0, 1, 2, 3, 12, 13, 14, 15], [0, 1, 2, 3, 12, 13, 14, 15]], "labels": [[35, 17, 48, 90, 66, 71, 13, 91], [94, 25, 38, 92, 57, 63, 79, 93]]})",
        "", "");
    addRow(
        "shifted after the cut",
        R"({"tokens": [[21, 35, 17, 48, 52, 66, 71, 13], [14, 94, 25, 38, 44, 57, 63, 79]], "position_ids": [[0, 1, 2, 3, 12, 13, 14, 15], [0, 1, 2, 3, 12, 13, 14, 15]], "labels": [[35, 17, 48, 52, 66, 71, 13, -100], [94, 25, 38, 44, 57, 63, 79, -100]]})",
        "", "E shift-after-cut labels 0:3 x2");
    addRow(
        "left to the loss",
        R"({"input_ids": [[21, 35, 17, 48, 52, 66, 71, 13]], "labels": [[21, 35, 17, 48, 52, 66, 71, 13]], "position_ids": [[0, 1, 2, 3, 12, 13, 14, 15]]})",
        "", "W shift-after-cut labels 0:4");
    addRow(
        "padding in a shard",
        R"({"tokens": [[21, 35, 17, 48, 52, 66, 0, 0]], "labels": [[35, 17, 48, 90, 66, 2, -100, -100]], "cu_seqlens_q": [0, 16]})",
        "", "");
    addRow(
        "a shard of a whole row",
        R"({"tokens": [[21, 35, 2, 48, 52, 66, 71, 13]], "labels": [[35, 2, 48, 90, 66, 71, 13, 91]], "position_ids": [[0, 1, 2, 0, 9, 10, 11, 12]]})",
        "--cp 2", "I label-leak labels 0:2");
    addRow(
        "with its offsets",
        R"({"tokens": [[21, 35, 2, 48, 52, 66, 71, 13]], "labels": [[35, 2, 48, 90, 66, 71, 13, 91]], "cu_seqlens": [0, 3, 16]})",
        "", "");
    addRow(
        "Megatron's labels of 0",
        R"({"tokens": [[21, 35, 17, 48, 52]], "labels": [[0, 0, 0, 0, 0]], "loss_mask": [[1, 1, 1, 1, 1]]})",
        "", "E labels-unrelated labels 0:0 x4");
    addRow(
        "within a chunk",
        R"({"tokens": [[21, 35, 17, 48, 52, 66, 71, 13], [14, 94, 25, 38, 44, 57, 63, 79]], "position_ids": [[0, 1, 2, 3, 12, 13, 14, 15], [0, 1, 2, 3, 12, 13, 14, 15]], "labels": [[35, 99, 48, 90, 66, 71, 13, 91], [94, 25, 38, 92, 57, 63, 79, 93]]})",
        "", "W label-mismatch labels 0:1");
    addRow(
        "one sample twice",
        R"({"input_ids": [[21, 35, 17, 48, 52, 66, 71, 13], [21, 35, 17, 48, 52, 66, 71, 13]], "loss_mask": [[1, 1, 1, 1, 1, 1, 1, 1], [1, 1, 1, 1, 1, 1, 1, 1]]})",
        "", "W duplicate-sequences input_ids 1:0");
  }

  void boundariesAndShardsAreJudged() { compareFindings(); }

  void copiesAreFoundBesideANearCopyThatDiffersAnywhere() {
    constexpr int64_t width = 32;
    for (int64_t changed = 0; changed < width; ++changed) {
      Ints ids(5 * width);
      for (int64_t slot = 0; slot < std::ssize(ids); ++slot) {
        ids[slot] = slot == changed ? 5 : 100 + slot % width * 7;
      }
      const Tensor rows = tensorOf({5, width}, ids);
      QCOMPARE(findingsIn(dumpOf({{"input_ids", rows}, {"labels", rows}})),
               "W duplicate-sequences input_ids 2:0 x3");
    }
  }

  void aDecoderIsJudgedOnItsOwnRows_data() {
    addColumns();
    addRow("sound", R"({"input_ids": [[21, 35, 1]], "labels": [[48, 52, 1, -100, -100]]})",
           "--pad-id 0 --eos-id 1 --decoder-start-id 0", "I labels-not-aligned labels");
    addRow("trained padding", R"({"input_ids": [[21, 35, 1]], "labels": [[48, 52, 1, 0, 0]]})",
           "--pad-id 0 --eos-id 1",
           "E padding-supervised labels 0:3 x2; I labels-not-aligned labels");
    addRow("a kept start", R"({"labels": [[58, 52, 66, 57]]})",
           "--task seq2seq --decoder-start-id 58", "W double-bos labels 0:0");
    addRow("in its inputs",
           R"({"labels": [[58, 52, 66, 57]], "decoder_input_ids": [[58, 58, 52, 66]]})", "",
           "W double-bos decoder_input_ids 0:1");
    addRow(
        "inputs that are too short",
        R"({"input_ids": [[21, 35, 1]], "labels": [[48, 52, 66, 1]], "decoder_input_ids": [[0, 48, 52]]})",
        "", "E shape decoder_input_ids; I labels-not-aligned labels");
  }

  void aDecoderIsJudgedOnItsOwnRows() { compareFindings(); }

  void pairsAndRolloutsAreJudged_data() {
    addColumns();
    addRow("a sound pair",
           R"({"prompt_ids": [[1, 35]], "chosen_ids": [[17, 2]], "rejected_ids": [[48, 2]]})",
           "--eos-id 2 --pad-id 0", "");
    addRow("the same answer",
           R"({"prompt_ids": [[1, 35]], "chosen_ids": [[17, 2]], "rejected_ids": [[17, 2]]})",
           "--eos-id 2 --pad-id 0", "W pair-identical input_ids 1:0");
    addRow(
        "other prompts",
        R"({"input_ids": [[1, 35, 36, 37, 17, 2], [1, 45, 36, 37, 48, 2]], "completion_mask": [[0, 0, 0, 0, 1, 1], [0, 0, 0, 0, 1, 1]]})",
        "--task preference", "W pair-prompts-differ input_ids 1:1");
    addRow(
        "a few prompts that match by chance",
        R"({"input_ids": [[1, 5, 6, 7, 20, 2], [1, 5, 6, 7, 21, 2], [1, 8, 6, 7, 22, 2], [1, 9, 6, 7, 23, 2], [1, 5, 6, 7, 24, 2], [1, 5, 6, 7, 25, 2], [1, 8, 6, 7, 26, 2], [1, 5, 6, 7, 27, 2]], "labels": [[-100, -100, -100, -100, 20, 2], [-100, -100, -100, -100, 21, 2], [-100, -100, -100, -100, 22, 2], [-100, -100, -100, -100, 23, 2], [-100, -100, -100, -100, 24, 2], [-100, -100, -100, -100, 25, 2], [-100, -100, -100, -100, 26, 2], [-100, -100, -100, -100, 27, 2]]})",
        "", "");
    addRow(
        "a sound rollout",
        R"({"prompt_ids": [[1, 35], [1, 35], [1, 35]], "prompt_mask": [[1, 1], [1, 1], [1, 1]], "completion_ids": [[17, 48, 2, 0, 0], [66, 71, 13, 2, 0], [94, 25, 38, 44, 2]], "completion_mask": [[1, 1, 1, 0, 0], [1, 1, 1, 1, 0], [1, 1, 1, 1, 1]], "advantages": [0.5, -1.0, 0.5], "old_logps": [[-1, -1, -1, NaN, NaN], [-1, -1, -1, -1, NaN], [-1, -1, -1, -1, -1.5]]})",
        "--eos-id 2 --pad-id 0", "");
    addRow(
        "a NaN advantage",
        R"({"prompt_ids": [[1, 35], [1, 35], [1, 35]], "prompt_mask": [[1, 1], [1, 1], [1, 1]], "completion_ids": [[17, 48, 2, 0, 0], [66, 71, 13, 2, 0], [94, 25, 38, 44, 2]], "completion_mask": [[1, 1, 1, 0, 0], [1, 1, 1, 1, 0], [1, 1, 1, 1, 1]], "advantages": [0.5, NaN, 0.5]})",
        "--eos-id 2 --pad-id 0", "E non-finite advantages 1:0");
    addRow(
        "an infinite log-probability",
        R"({"prompt_ids": [[1, 35], [1, 35], [1, 35]], "prompt_mask": [[1, 1], [1, 1], [1, 1]], "completion_ids": [[17, 48, 2, 0, 0], [66, 71, 13, 2, 0], [94, 25, 38, 44, 2]], "completion_mask": [[1, 1, 1, 0, 0], [1, 1, 1, 1, 0], [1, 1, 1, 1, 1]], "old_logps": [[-1, -Infinity, -1, 0, 0], [-1, -1, -1, -1, 0], [-1, -1, -1, -1, -1.5]]})",
        "--eos-id 2 --pad-id 0", "E non-finite old_logps 0:3");
    addRow(
        "one short answer",
        R"({"prompt_ids": [[1, 35], [1, 35], [1, 35]], "completion_ids": [[17, 2], [17, 2], [17, 2]]})",
        "", "");
    addRow(
        "a stop on the pad id",
        R"({"prompt_ids": [[1, 35]], "completion_ids": [[17, 48, 0, 0]], "completion_mask": [[1, 1, 1, 0]]})",
        "--eos-id 2 --pad-id 0", "");
    addRow(
        "a masked completion",
        R"({"prompt_ids": [[1, 35], [1, 35]], "completion_ids": [[17, 2], [48, 49]], "completion_mask": [[1, 1], [0, 0]]})",
        "", "I unsupervised completion_mask 1:0");
    addRow(
        "a pair's NaN",
        R"({"prompt_ids": [[1, 35]], "chosen_ids": [[17, 2]], "rejected_ids": [[48, 2]], "ref_chosen_logps": [NaN]})",
        "", "E non-finite ref_chosen_logps 0:0 x2");
    addRow(
        "greedy sampling",
        R"({"prompt_ids": [[1, 35], [1, 35], [1, 35]], "prompt_mask": [[1, 1], [1, 1], [1, 1]], "completion_ids": [[17, 18, 19, 2], [17, 18, 19, 2], [17, 18, 19, 2]]})",
        "--eos-id 2 --pad-id 0", "W group-identical input_ids 1:0 x2");
    addRow(
        "a mask of ones",
        R"({"prompt_ids": [[1, 35], [1, 35], [1, 35]], "prompt_mask": [[1, 1], [1, 1], [1, 1]], "completion_ids": [[17, 48, 2, 0, 0], [66, 71, 13, 2, 0], [94, 25, 38, 44, 2]], "completion_mask": [[1, 1, 1, 1, 1], [1, 1, 1, 1, 0], [1, 1, 1, 1, 1]]})",
        "--eos-id 2 --pad-id 0", "E padding-supervised completion_mask 0:5 x2");
    addRow(
        "a mask before EOS",
        R"({"prompt_ids": [[1, 35], [1, 35], [1, 35]], "prompt_mask": [[1, 1], [1, 1], [1, 1]], "completion_ids": [[17, 48, 2, 0, 0], [66, 71, 13, 2, 0], [94, 25, 38, 44, 2]], "completion_mask": [[1, 1, 0, 0, 0], [1, 1, 1, 1, 0], [1, 1, 1, 1, 1]]})",
        "--eos-id 2 --pad-id 0", "W eos-masked input_ids 0:4");
    addRow(
        "a prompt padded on the right",
        R"({"prompt_ids": [[1, 35, 0]], "prompt_mask": [[1, 1, 0]], "completion_ids": [[17, 2]]})",
        "--eos-id 2 --pad-id 0", "E padding-inside attention_mask 0:2");
  }

  void pairsAndRolloutsAreJudged() { compareFindings(); }
};

BATCHSCOPE_SUITE(BatchFaultsTest);

}  // namespace
}  // namespace batchscope::test

#include "batch_faults_test.moc"
