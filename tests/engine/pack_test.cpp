#include "engine/packing/pack.h"

#include "engine/packing/packed_view.h"
#include "tests/support/builders.h"
#include "tests/support/devices.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

constexpr int64_t no = -100;

constexpr std::string_view example = R"({
  "input_ids": [[7, 100, 1, 2, 100, 1], [0, 0, 3, 100, 4, 5]],
  "loss_mask": [[0, 0, 0, 0, 0, 1], [0, 0, 0, 0, 1, 1]],
  "replacement_lens": [4, 3, 2], "pad_id": 0, "placeholder_id": 100})";

packing::PackedTensors packJson(std::string_view json, std::string_view flagWords = {}) {
  return packing::pack(strictContext(), batchOf(json, flagWords));
}

Ints outputOf(std::string_view name, std::string_view json, std::string_view flagWords = {}) {
  return intsOf(tensorIn(packJson(json, flagWords).tensors, name));
}

class PackTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void theWorkedExample() {
    QCOMPARE(outputOf("cu_seqlens", example), (Ints{0, 11, 16}));
    QCOMPARE(outputOf("input_ids", example, "--cp 2"),
             (Ints{7, 100, 100, 100, 100, 1, 2, 100, 100, 100, 1, 0, 3, 100, 100, 4, 5, 0, 0, 0}));
    QCOMPARE(outputOf("labels", example, "--cp 2"),
             (Ints{no, no, no, no, no, no, no, no, no, 1, no, no, no, no, 4, 5, no, no, no, no}));
    QCOMPARE(outputOf("cp_index", example, "--cp 2 --cp-rank 0"),
             (Ints{0, 1, 2, 9, 10, 11, 12, 13, 18, 19}));
    QCOMPARE(outputOf("seq_lens_padded", example, "--cp 4"), (Ints{16, 8}));
    QCOMPARE(outputOf("seq_lens_padded", example, "--tp 3"), (Ints{11, 7}));
    QCOMPARE(outputOf("seq_lens_padded", example, "--cp 2 --tp 8"), (Ints{12, 12}));
  }

  void outputsHaveTheTypesThatModelsExpect() {
    const auto outlineOfPack = [](std::string_view flagWords) {
      Dump dump;
      for (const NamedTensor& output : packJson(example, flagWords).tensors) {
        dump.entries.push_back({output.name, output.tensor});
      }
      return outlineOf(dump);
    };
    QCOMPARE(outlineOfPack("--cp 2 --cp-rank 1"),
             "labels: int64 [10]; position_ids: int64 [10]; input_ids: int64 [10]; seq_lens: int64 "
             "[2, 1]; "
             "seq_lens_padded: int64 [2, 1]; cu_seqlens: int32 [3]; max_seqlen: int32 []; "
             "cp_index: int32 [10]");
    QCOMPARE(outlineOfPack("--layout bshd"),
             "labels: int64 [2, 11]; input_ids: int64 [2, 11]; attention_mask: bool [2, 11]");
  }

  void allFormsOfReplacementsAgree() {
    const std::string text =
        R"({"input_ids": [9, 1, 9, 9], "embeds": [[0.1], [0.2], [0.3], [0.4]], )";
    for (
        const std::string form :
        {R"("replacement_lens": [2, 0, 1], "replacements": [[1.0], [2.0], [3.0]]})",
         R"("audio_emb_lens": [2, 0, 1], "audio_embs": [[[1.0], [2.0]], [[7.0], [7.0]], [[3.0], [7.0]]]})",
         R"("replacements": [[[1.0], [2.0]], [], [[3.0]]]})",
         R"("replacements": {"10": [[3.0]], "2": [], "1": [[1.0], [2.0]]}})"}) {
      QCOMPARE(
          doublesOf(tensorIn(packJson(text + form, "--placeholder-id 9").tensors, "inputs_embeds")),
          (std::vector<double>{1, 2, 0.2, 3}));
    }
  }

  void everyFloatDTypeIsCopiedBitForBit() {
    for (const DType dtype : {DType::Float16, DType::BFloat16, DType::Float32, DType::Float64,
                              DType::Float8E4M3, DType::Float8E5M2}) {
      // All ones is a NaN with a payload in each of them.
      const int64_t rowBytes = 3 * sizeOf(dtype);
      const std::string stored = std::string(rowBytes, '\1') + std::string(rowBytes, '\xff');
      intake::Batch batch = batchOf(R"({"input_ids": [0, 5]})", "--pad-id 0 --tp 2");
      batch.fields.push_back({{"embeds", Tensor(dtype, {2, 3}, HostArray<char>::copyOf(stored))}});

      const Tensor packed =
          tensorIn(packing::pack(strictContext(), batch).tensors, "inputs_embeds");
      QCOMPARE(packed.dtype(), dtype);
      QCOMPARE(rawBytesOf(packed), stored.substr(rowBytes) + std::string(rowBytes, '\0'));
      QVERIFY((packing::packForView(strictContext(), batch).marks[0] &
               packing::SlotMark::NonFinite) != 0);
    }
  }

  void aWarningLocatesItsFirstOffenderInTheInputRow() {
    const auto findings =
        packJson(R"({"batch": {"input_ids": [1, 2, 0, 4, 0], "text_cu_seqlens": [0, 2, 5]}})",
                 "--pad-id 0")
            .summary.findings;
    QCOMPARE(findings.size(), 1U);
    QCOMPARE(findings[0].rule->id, "packing.pad-target-dropped");
    QCOMPARE(findings[0].tensor, "batch.input_ids");
    QCOMPARE(std::tuple(findings[0].count, findings[0].row, findings[0].index),
             std::tuple(2, 1, 0));
  }

  void storedSettingsApplyOnlyWhereTheyMeanSomething() {
    QCOMPARE(outputOf("input_ids", R"({"input_ids": [9, 9, 1], "image_token_id": 9})"),
             (Ints{9, 9, 1}));
    QCOMPARE(outputOf("input_ids", R"({"input_ids": [3], "cp_size": 2})", "--layout bshd"),
             Ints{3});
    QCOMPARE(outputOf("labels", R"({"input_ids": [3], "cp_size": 2, "ignore_index": -1})"),
             (Ints{-1, -1, -1, -1}));
  }

  void badSettingsAreRefused() {
    VERIFY_REFUSED(packJson(example, "--cp-rank 0"), "--cp-rank", "--cp");
    VERIFY_REFUSED(packJson(example, "--cp 2 --cp-rank 2"), "--cp-rank", "0 to 1");
    VERIFY_REFUSED(packJson(example, "--layout bshd --cp-rank 0"), "--cp-rank");
    VERIFY_REFUSED(packJson(example, "--layout bshd --token-alignment 8"), "--token-alignment");
    VERIFY_REFUSED(packJson(example, "--unpad mask"), "attention_mask");
    VERIFY_REFUSED(packJson(example, "--placeholder-id 1"), "2 placeholders", "3 replacements");
    VERIFY_REFUSED(
        packJson(example, "--cp 2147483647 --tp 2147483646 --token-alignment 2147483645"),
        "2147483647");
  }

  void badBatchesAreRefused_data() {
    QTest::addColumn<QString>("json");
    QTest::addColumn<QString>("cause");
    const auto add = [](const char* json, const char* cause) {
      QTest::newRow(cause) << json << cause;
    };
    add(R"({"x": [1]})", "tensors are: x");
    add(R"({"input_ids": [[], []]})", "empty");
    add(R"({"input_ids": [1.5]})", "must hold integers");
    add(R"({"input_ids": [1, null]})", "more than numbers");
    add(R"({"input_ids": [[[[1]]]]})", "[B, S]");
    add(R"({"input_ids": [1, 2], "labels": [1]})", "labels has the shape [1]");
    add(R"({"input_ids": [[1, 2], [3]], "labels": [[1], [3, 4]]})", "do not fit the ids");
    add(R"({"input_ids": [1, 2], "loss_mask": [[1, 1, 1]]})", "loss_mask has the shape [1, 3]");
    add(R"({"input_ids": [1, 2], "embeds": [[1.0]]})", "one more axis");
    add(R"({"input_ids": [1, 2], "text_cu_seqlens": [0, 3]})", "from 0 to 2");
    add(R"({"input_ids": [1, 2], "text_cu_seqlens": [0, 0, 2]})", "rise strictly");
    add(R"({"input_ids": [[1], [2]], "attention_mask": [[1], [0]]})",
        "row 1 becomes a sequence of length 0");
    add(R"({"input_ids": [9]})", "0 replacements");
    add(R"({"input_ids": [9], "replacement_lens": [0]})", "row 0 becomes a sequence of length 0");
    add(R"({"input_ids": [9], "replacement_lens": [-1]})", "negative");
    add(R"({"input_ids": [9, 9], "replacement_lens": [5, 9223372036854775807]})", "int32 offsets");
    add(R"({"input_ids": [9, 1], "replacement_lens": [2147483647]})", "2147483648 slots");
    add(R"({"input_ids": [9], "replacements": [[1.0]]})", "no lengths");
    add(R"({"input_ids": [9], "embeds": [[1.0]], "replacement_lens": [1]})", "no replacements");
    const QString spliced =
        R"({"input_ids": [9], "embeds": [[1.0]], "replacement_lens": [2], "replacements": %1})";
    for (const auto& [vectors, cause] : {std::pair{"[[1.0, 2.0], [3.0, 4.0]]", "H = 1"},
                                         {"[[1], [2]]", "one dtype"},
                                         {"[[1.0]]", "add up to 2"},
                                         {"[[[1.0]]]", "only 1 rows"}}) {
      QTest::newRow(cause) << spliced.arg(vectors) << cause;
    }
  }

  void badBatchesAreRefused() {
    QFETCH(const QString, json);
    VERIFY_REFUSED(packJson(json.toStdString(), "--placeholder-id 9"), QTest::currentDataTag());
  }

  void replacementRowsWithoutValuesAreRefused() {
    for (const char* json : {R"({"input_ids": [9], "embeds": [[0.5]], "replacements": [[], []],
                                 "replacement_lens": [2]})",
                             R"({"input_ids": [9, 9], "embeds": [[0.5], [0.5]],
                                 "replacements": [[[], []], [[0.5]]]})"}) {
      VERIFY_REFUSED(packJson(json, "--placeholder-id 9"), "[2, 0]", "H = 1");
    }
  }

  void theFiguresOfAHugeBatchNeedNoSlots() {
    const intake::Batch batch =
        batchOf(R"({"input_ids": [9, 1], "replacement_lens": [2147483646]})", "--placeholder-id 9");
    QCOMPARE(packing::summarisePack(strictContext(), batch).slotCount(), 2147483647);
  }
};

BATCHSCOPE_SUITE(PackTest);

}  // namespace
}  // namespace batchscope::test

#include "pack_test.moc"
